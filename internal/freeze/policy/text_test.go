package policy

import (
	"math/rand/v2"
	"path"
	"regexp"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func randomText(random *rand.Rand, alphabet string, maxLength int) string {
	runes := []rune(alphabet)
	text := make([]rune, random.IntN(maxLength+1))
	for i := range text {
		text[i] = runes[random.IntN(len(runes))]
	}
	return string(text)
}

func TestQuotedTextStaysTextInCEL(t *testing.T) {
	env, err := cel.NewEnv()
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		text := randomText(random, "ax0\"'\\\n\r\t\x00\x7f\u0085\u2028é😀\U000e0001`)|$%", 12)
		ast, issues := env.Compile(quote(text))
		require.NoError(t, issues.Err(), "%q", text)
		program, err := env.Program(ast)
		require.NoError(t, err)
		value, _, err := program.Eval(cel.NoVars())
		require.NoError(t, err)
		require.Equal(t, text, value.Value())
	}
}

func TestGlobsMatchAsTheShellsDo(t *testing.T) {
	random, matched := rand.New(rand.NewPCG(2, 0)), 0
	for range 20000 {
		// With no slash, bracket or backslash, path.Match has the same rules.
		glob, image := randomText(random, "a.*?|+(", 4), randomText(random, "a.|+(", 4)
		want, err := path.Match(glob, image)
		require.NoError(t, err)
		require.Equal(t, want, regexp.MustCompile(anyLine(globPatterns([]string{glob}))).MatchString(image), "%q %q", glob, image)
		if want {
			matched++
		}
	}
	assert.Greater(t, matched, 1000)
	assert.Regexp(t, anyLine(globPatterns([]string{`a\*`})), `a\b/c`, "a backslash is only itself, and * crosses slashes")
}

func TestTagsAreToldFromPortsAndDigests(t *testing.T) {
	pattern := regexp.MustCompile(anyLine(tagPatterns([]string{"latest", "5000"})))
	for image, want := range map[string]bool{
		"nginx": true, "a/nginx": true, "host:443/nginx": true, "nginx:latest": true, "nginx:5000": true, "nginx:latest@sha256:a": true,
		"nginx:1": false, "host:5000/nginx:1": false, "nginx@sha256:5000": false, "host:5000/nginx@sha256:a": false, "latest/latest:1": false,
	} {
		assert.Equal(t, want, pattern.MatchString(image), image)
	}
}

func TestAMessageNeverTellsAToolToReplaceTheObject(t *testing.T) {
	assert.Equal(t, `"latest", "dev"`, mention([]string{"latest", "dev"}, "others"))
	assert.Equal(t, "others", mention([]string{"field is Immutable"}, "others"))
}
