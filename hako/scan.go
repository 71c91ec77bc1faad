package hako

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	identifier
	keyword
	symbol
	number
	quoted
)

type token struct {
	Pos
	kind tokenKind
	// text is as written, but for a string it is the value.
	text string
	// afterSemicolon says that the token cannot continue an expression. Line breaks mean nothing.
	afterSemicolon bool
}

var keywords = strings.Fields(`await birth box brand break catch cleanup continue delegate else enum false fini
	flow fn for from function global guard if import in init interface local loop match me new none nowait null
	outbox override pack print record return singleton some static throw true try type using void weak while`)

// synonyms are the words that are another token's second spelling.
var synonyms = map[string]token{
	"and": {kind: symbol, text: "&&"}, "or": {kind: symbol, text: "||"}, "not": {kind: symbol, text: "!"},
	"this": {kind: keyword, text: "me"},
}

// symbols has the longer ones first.
var symbols = strings.Fields(`|| && |> ?. ?? %{ += -= *= /= .. >> << :: => == != <= >=
	? : ! ~ < > & | ^ = + - * / % . ( ) [ ] { } , @`)

// escapes maps the letter after a backslash to what the two stand for. Before any other, the backslash stays.
var escapes = map[byte]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '\\': '\\', '"': '"', '\'': '\'', '/': '/'}

var numberSyntax = regexp.MustCompile(`^[0-9]+(\.[0-9]+|\w*)`)

// scanner cuts text into tokens.
type scanner struct {
	path string
	rest string
	at   Pos
}

func (s *scanner) next() token {
	afterSemicolon := s.skipSpace()
	at := s.at
	t := s.token()
	t.Pos, t.afterSemicolon = at, afterSemicolon
	return t
}

func (s *scanner) token() token {
	first, _ := utf8.DecodeRuneInString(s.rest)
	switch {
	case s.rest == "":
		return token{kind: endOfFile}
	case first == '"' || first == '\'':
		return token{kind: quoted, text: s.quoted()}
	case '0' <= first && first <= '9':
		return token{kind: number, text: s.take(len(numberSyntax.FindString(s.rest)))}
	case first == '_' || unicode.IsLetter(first):
		return s.word()
	}
	for _, text := range symbols {
		if strings.HasPrefix(s.rest, text) {
			return token{kind: symbol, text: s.take(len(text))}
		}
	}
	refuse(s.path, s.at, "unexpected character %q", first)
	return token{}
}

func isWordPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

func (s *scanner) word() token {
	text := s.take(len(s.rest) - len(strings.TrimLeftFunc(s.rest, isWordPart)))
	synonym, isSynonym := synonyms[text]
	switch {
	case isSynonym:
		return synonym
	case slices.Contains(keywords, text):
		return token{kind: keyword, text: text}
	}
	return token{kind: identifier, text: text}
}

func (s *scanner) quoted() string {
	var value strings.Builder
	for i := 1; i < len(s.rest); i++ {
		c := s.rest[i]
		if c == s.rest[0] {
			s.take(i + 1)
			return value.String()
		}
		if c == '\\' && i+1 < len(s.rest) && escapes[s.rest[i+1]] != 0 {
			i++
			c = escapes[s.rest[i]]
		}
		value.WriteByte(c)
	}
	refuse(s.path, s.at, "this string does not end")
	return ""
}

// skipSpace passes white space, comments and semicolons.
func (s *scanner) skipSpace() (sawSemicolon bool) {
	for {
		s.take(len(s.rest) - len(strings.TrimLeftFunc(s.rest, unicode.IsSpace)))
		switch {
		case strings.HasPrefix(s.rest, ";"):
			s.take(1)
			sawSemicolon = true
		case strings.HasPrefix(s.rest, "//"), strings.HasPrefix(s.rest, "#"):
			line, _, _ := strings.Cut(s.rest, "\n")
			s.take(len(line))
		case strings.HasPrefix(s.rest, "/*"):
			_, after, ends := strings.Cut(s.rest[2:], "*/")
			if !ends {
				refuse(s.path, s.at, "this comment does not end")
			}
			s.take(len(s.rest) - len(after))
		default:
			return sawSemicolon
		}
	}
}

// take consumes n bytes.
func (s *scanner) take(n int) string {
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	for _, r := range taken {
		s.at.Column++
		if r == '\n' {
			s.at = Pos{s.at.Line + 1, 1}
		}
	}
	return taken
}
