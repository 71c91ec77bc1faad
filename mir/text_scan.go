package mir

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// lineScanner takes the words of one line of the text form. It keeps the
// first error and then sees an empty line, so that callers need not check after each word.
type lineScanner struct {
	line   string
	rest   string
	number int
	err    error
}

func (s *lineScanner) fail(format string, args ...any) {
	if s.err == nil {
		column := utf8.RuneCountInString(s.line[:len(s.line)-len(s.rest)]) + 1
		s.err = &SyntaxError{s.number, column, fmt.Sprintf(format, args...)}
	}
	s.rest = ""
}

func (s *lineScanner) expected(what string) {
	if s.atEnd() {
		s.fail("expected %s, but the line ends", what)
		return
	}
	s.fail("expected %s, but found %.20q", what, s.rest)
}

// atEnd skips white space, and reports whether at most a comment is left.
func (s *lineScanner) atEnd() bool {
	s.rest = strings.TrimLeft(s.rest, " \t\r\n")
	return s.rest == "" || s.rest[0] == ';'
}

func (s *lineScanner) peek(prefix string) bool {
	return !s.atEnd() && strings.HasPrefix(s.rest, prefix)
}

func (s *lineScanner) accept(prefix string) bool {
	found := s.peek(prefix)
	if found {
		s.rest = s.rest[len(prefix):]
	}
	return found
}

func (s *lineScanner) expect(prefix string) {
	if !s.accept(prefix) {
		s.expected(strconv.Quote(prefix))
	}
}

// span returns the run of bytes from the set that the line continues with, without taking it.
func (s *lineScanner) span(set string) string {
	s.atEnd()
	end := 0
	for end < len(s.rest) && strings.IndexByte(set, s.rest[end]) >= 0 {
		end++
	}
	return s.rest[:end]
}

const (
	digits    = "-0123456789"
	nameBytes = "abcdefghijklmnopqrstuvwxyz_ABCDEFGHIJKLMNOPQRSTUVWXYZ./0123456789"
)

// id takes a sigil and the number after it.
func (s *lineScanner) id(sigil, what string) int64 {
	start := s.rest
	if sigil == "" || s.accept(sigil) {
		text := s.span(digits)
		id, err := strconv.ParseInt(text, 10, 64)
		if err == nil && id <= maxID && id >= -maxID {
			s.accept(text)
			return id
		}
	}
	s.rest = start
	s.expected(what)
	return 0
}

func (s *lineScanner) name() string {
	if s.peek(`"`) {
		quoted, err := strconv.QuotedPrefix(s.rest)
		text, _ := strconv.Unquote(quoted)
		if err != nil || !utf8.ValidString(text) || !utf8.ValidString(quoted) {
			s.fail("this string is not closed, has a bad escape, or is not UTF-8")
		}
		s.accept(quoted)
		return text
	}
	word := s.span(nameBytes)
	if word == "" {
		s.expected("a name")
	}
	s.accept(word)
	return word
}

func (s *lineScanner) integer() int64 {
	text := s.span(digits)
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		s.expected("an integer")
	}
	s.accept(text)
	return n
}

// list takes a list in parentheses, of which item takes each element.
func (s *lineScanner) list(item func()) {
	s.expect("(")
	for more := !s.peek(")"); more; more = s.accept(",") {
		item()
	}
	s.expect(")")
}

func (s *lineScanner) constant() Const {
	switch {
	case s.peek(`"`):
		return String(s.name())
	case s.accept("null"):
		return Const{}
	case s.accept("true"):
		return Bool(true)
	case s.accept("false"):
		return Bool(false)
	}
	text := s.span(digits + "+.eE")
	n, err := strconv.ParseInt(text, 10, 64)
	if err == nil {
		s.accept(text)
		return Int(n)
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(x, 0) || !strings.ContainsAny(text, ".eE") {
		s.expected("a 64-bit int, a float, a string, true, false or null")
	}
	s.accept(text)
	return Float(x)
}
