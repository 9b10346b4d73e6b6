package safetext

import (
	"crypto/sha256"
	"fmt"
	"unicode/utf8"
)

const ellipsis = "..."

// Clip cuts text to at most limit bytes, and marks the cut.
// A character that JSON stores as a six-byte escape counts as six, because the limits are there to make things fit.
func Clip(text string, limit int) string {
	return clip(text, limit, func() string { return ellipsis })
}

// ClipName is like Clip, but the mark has a hash of the whole name. Names that start alike therefore stay apart.
func ClipName(name string, limit int) string {
	return clip(name, limit, func() string {
		hash := sha256.Sum256([]byte(name))
		return fmt.Sprintf("%s%x", ellipsis, hash[:8])
	})
}

func clip(text string, limit int, mark func() string) string {
	if fitting(text, limit) == len(text) {
		return text
	}
	end := mark()
	return text[:fitting(text, limit-len(end))] + end
}

// fitting returns the length of the longest prefix that can be stored in limit bytes.
func fitting(text string, limit int) int {
	for i, r := range text {
		if limit -= storedSize(r); limit < 0 {
			return i
		}
	}
	return len(text)
}

func storedSize(r rune) int {
	switch {
	case r < ' ', r == '<', r == '>', r == '&', r == '\u2028', r == '\u2029', r == utf8.RuneError:
		return len(`\u0000`)
	default:
		return utf8.RuneLen(r)
	}
}
