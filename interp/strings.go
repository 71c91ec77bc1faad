package interp

import (
	"strings"
	"unicode/utf8"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func typesAre(args []value, types ...mir.Type) bool {
	if len(args) != len(types) {
		return false
	}
	for i, arg := range args {
		if arg.typ != types[i] {
			return false
		}
	}
	return true
}

func (m *machine) stringMethod(s, name string, args []value) (value, bool) {
	const integer, text = mir.TypeInt, mir.TypeString
	if !isLength(name) && name != "substring" {
		m.spendOn(len(s))
	}
	switch {
	case isLength(name) && typesAre(args):
		return countValue(len(s)), true
	case name == "substring" && typesAre(args, integer):
		return m.newString(substring(s, args[0].bits, int64(len(s)))), true
	case name == "substring" && typesAre(args, integer, integer):
		return m.newString(substring(s, args[0].bits, args[1].bits)), true
	case name == "indexOf" && typesAre(args, text):
		return countValue(strings.Index(s, args[0].text)), true
	case name == "indexOf" && typesAre(args, text, integer):
		return intValue(indexFrom(s, args[0].text, max(args[1].bits, 0))), true
	case name == "lastIndexOf" && typesAre(args, text):
		return countValue(strings.LastIndex(s, args[0].text)), true
	case name == "contains" && typesAre(args, text):
		return boolValue(strings.Contains(s, args[0].text)), true
	case name == "concat" && typesAre(args, text):
		return m.newString(s, args[0].text), true
	case name == "replace" && typesAre(args, text, text):
		m.allocate(strings.Count(s, args[0].text) * len(args[1].text)) // before the result can outgrow the limit
		return m.newString(strings.ReplaceAll(s, args[0].text, args[1].text)), true
	case name == "trim" && typesAre(args):
		return m.newString(strings.Trim(asciiOnly(s, name), " \t\n\v\f\r")), true
	case name == "toUpper" && typesAre(args):
		return m.newString(strings.ToUpper(asciiOnly(s, name))), true
	}
	return null, false
}

func substring(s string, from, to int64) string {
	end := int64(len(s))
	from, to = min(max(from, 0), end), min(max(to, 0), end)
	splitsCharacter := func(at int64) bool { return at < end && !utf8.RuneStart(s[at]) }
	if from >= to || splitsCharacter(from) || splitsCharacter(to) {
		return ""
	}
	return strings.Clone(s[from:to]) // or a short string would keep a long one alive, uncounted
}

func indexFrom(s, part string, from int64) int64 {
	if from > int64(len(s)) {
		return -1
	}
	if at := strings.Index(s[from:], part); at >= 0 {
		return from + int64(at)
	}
	return -1
}

func asciiOnly(s, method string) string {
	if utf8.RuneCountInString(s) != len(s) {
		halt(outcome.Unsupported, method+"() on text that is not ASCII")
	}
	return s
}
