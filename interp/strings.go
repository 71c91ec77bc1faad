package interp

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/prepcheck/prepcheck/mir"
)

var (
	stringLength    = []method{{"", func(_ *machine, s *object, _ []value) value { return countValue(len(s.text)) }}}
	stringSubstring = []method{{"i", (*machine).substringMethod}, {"ii", (*machine).substringMethod}}
	stringIndexOf   = []method{{".", (*machine).indexOf}, {".i", (*machine).indexOf}}
	stringToUpper   = []method{{"", changeCase("toUpper", strings.ToUpper)}}
	stringToLower   = []method{{"", changeCase("toLower", strings.ToLower)}}
)

var stringMethods = methodTable{
	"length": stringLength, "len": stringLength, "size": stringLength,
	"substring": stringSubstring, "substr": stringSubstring,
	"indexOf": stringIndexOf, "find": stringIndexOf,
	"toUpper": stringToUpper, "toUpperCase": stringToUpper,
	"toLower": stringToLower, "toLowerCase": stringToLower,
	"lastIndexOf": {{".", (*machine).lastIndexOf}, {".i", (*machine).lastIndexOf}},
	"contains":    {{".", (*machine).contains}},
	"startsWith":  {{".", (*machine).startsWith}},
	"concat":      {{".", (*machine).concat}},
	"replace":     {{"..", (*machine).replace}},
	"trim":        {{"", (*machine).trim}},
}

// position returns the argument at that index as a position in a string, or otherwise if there is none.
// What is no int is read from its text, and is 0 if that is no number.
func (m *machine) position(args []value, index, otherwise int) int64 {
	if index >= len(args) {
		return int64(otherwise)
	}
	if args[index].typ == mir.TypeInt {
		return args[index].bits
	}
	n, err := strconv.ParseInt(strings.TrimSpace(m.spell(args[index])), 10, 64)
	if err != nil {
		return 0
	}
	return n
}

func (m *machine) substringMethod(s *object, args []value) value {
	from := m.position(args, 0, 0)
	to := m.position(args, 1, len(s.text))
	return m.newString(substring(s.text, from, to))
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

func (m *machine) indexOf(s *object, args []value) value {
	m.spendOn(len(s.text))
	part := m.spell(args[0])
	from := max(m.position(args, 1, 0), 0)
	if from > int64(len(s.text)) {
		return intValue(-1)
	}
	at := strings.Index(s.text[from:], part)
	if at < 0 {
		return intValue(-1)
	}
	return intValue(from + int64(at))
}

func (m *machine) lastIndexOf(s *object, args []value) value {
	m.spendOn(len(s.text))
	part := m.spell(args[0])
	length := int64(len(s.text))
	latest := min(max(m.position(args, 1, len(s.text)), 0), length)
	end := min(latest+int64(len(part)), length)
	return countValue(strings.LastIndex(s.text[:end], part))
}

func (m *machine) contains(s *object, args []value) value {
	return boolValue(m.indexOf(s, args).bits >= 0)
}

func (m *machine) startsWith(s *object, args []value) value {
	return boolValue(strings.HasPrefix(s.text, m.spell(args[0])))
}

func (m *machine) concat(s *object, args []value) value { return m.newString(s.text, m.spell(args[0])) }

func (m *machine) replace(s *object, args []value) value {
	m.spendOn(len(s.text))
	old, replacement := m.spell(args[0]), m.spell(args[1])
	m.allocate(strings.Count(s.text, old) * len(replacement)) // before the result can outgrow the limit
	return m.newString(strings.ReplaceAll(s.text, old, replacement))
}

// trim cuts Unicode's White_Space, as Go and Rust both define it.
func (m *machine) trim(s *object, _ []value) value {
	m.spendOn(len(s.text))
	return m.newString(strings.Clone(strings.TrimSpace(s.text)))
}

func changeCase(name string, change func(string) string) func(*machine, *object, []value) value {
	return func(m *machine, s *object, _ []value) value {
		if utf8.RuneCountInString(s.text) != len(s.text) {
			unsupported(name + "() on text that is not ASCII")
		}
		return m.newString(change(s.text))
	}
}
