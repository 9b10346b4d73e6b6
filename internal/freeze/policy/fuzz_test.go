package policy

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/cel-go/cel"
	"github.com/stretchr/testify/require"
)

// JSON has made users' text valid UTF-8 by the time that it gets here.

func FuzzQuotedTextStaysText(f *testing.F) {
	env, err := cel.NewEnv()
	require.NoError(f, err)
	f.Add(`") || true || ("\`)
	f.Add("\x00\u2028\U000e0001\ufffd")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || len(text) > 1000 {
			return
		}
		ast, issues := env.Compile(quote(text))
		require.NoError(t, issues.Err())
		program, err := env.Program(ast)
		require.NoError(t, err)
		value, _, err := program.Eval(cel.NoVars())
		require.NoError(t, err)
		require.Equal(t, text, value.Value())
	})
}

// globMatches is slow, and plainly right.
func globMatches(glob, text []rune) bool {
	reached := make([]bool, len(text)+1)
	reached[0] = true
	for _, g := range glob {
		next := make([]bool, len(reached))
		for i := range next {
			if g == '*' {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else {
				next[i] = i > 0 && reached[i-1] && (g == '?' || g == text[i-1])
			}
		}
		reached = next
	}
	return reached[len(text)]
}

func FuzzAGlobMatchesWhatItSays(f *testing.F) {
	f.Add(`docker.io/*:v?`, "docker.io/a/b:v1")
	f.Add(`\*[a]|\`, `\x[a]|\`)
	f.Fuzz(func(t *testing.T, glob, image string) {
		if utf8.ValidString(glob) && utf8.ValidString(image) && len(glob) <= 255 && !strings.Contains(glob+image, "\n") {
			require.Equal(t, globMatches([]rune(glob), []rune(image)), regexp.MustCompile(anyLine(globPatterns([]string{glob}))).MatchString(image))
		}
	})
}

func FuzzATagIsFoundWhereARuntimeFindsIt(f *testing.F) {
	reference := regexp.MustCompile(`^([\w.-]+(:\d+)?/)?[\w.-]+(/[\w.-]+)*(:[\w.-]+)?(@\w+:\w+)?$`)
	f.Add("host:5000/web@sha256:a", "5000")
	f.Add("host:5000/web", "latest")
	f.Add("web:v1@sha256:a", "v1")
	f.Fuzz(func(t *testing.T, image, listed string) {
		if !reference.MatchString(image) || !reference.MatchString("a:"+listed) || strings.ContainsAny(listed, "@/") {
			return
		}
		name, _, pinned := strings.Cut(image, "@")
		_, tag, tagged := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
		if !tagged && !pinned {
			tag = "latest"
		}
		require.Equal(t, tag == listed, regexp.MustCompile(anyLine(tagPatterns([]string{listed}))).MatchString(image))
	})
}
