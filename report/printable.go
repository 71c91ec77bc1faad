package report

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isHazard holds for the characters that a terminal or a page obeys instead of showing.
func isHazard(r rune) bool {
	return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// logCommand matches what GitHub Actions, Azure Pipelines and TeamCity take for a command in a log.
var logCommand = regexp.MustCompile(`(?m)^[\s\p{Z}]*::|##[a-z]*\[`)

// Printable defuses text from outside, which a terminal, a page or a CI log would obey.
func Printable(text string) string {
	text = strings.Map(func(r rune) rune {
		if isHazard(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
	return logCommand.ReplaceAllStringFunc(text, func(command string) string {
		last := len(command) - 1
		return command[:last] + `\` + command[last:]
	})
}

// printableJSON does the same without loss: JSON has an escape for each character, and these are only in its strings.
func printableJSON(text string) []byte {
	var out []byte
	for _, r := range strings.ReplaceAll(text, "##", `#\u0023`) {
		if isHazard(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}
