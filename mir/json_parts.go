package mir

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// parts steps through the keys and values of an object, or the elements of an array, that is known
// to be well formed. A decoder would check the text again at each level of nesting.
type parts struct {
	raw jsontext.Value
	at  int
}

func partsOf(raw jsontext.Value) parts { return parts{raw, bytes.IndexAny(raw, "{[") + 1} }

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func isClosing(c byte) bool { return c == '}' || c == ']' }

// peek moves to the next part, or to the closing bracket, and returns its first byte.
func (p *parts) peek() byte {
	for isSeparator(p.raw[p.at]) {
		p.at++
	}
	return p.raw[p.at]
}

func (p *parts) more() bool { return !isClosing(p.peek()) }

func (p *parts) next() jsontext.Value {
	first := p.peek()
	start := p.at
	switch first {
	case '"':
		p.at = stringEnd(p.raw, start)
	case '{', '[':
		p.at = bracketsEnd(p.raw, start)
	default:
		for !isSeparator(p.raw[p.at]) && !isClosing(p.raw[p.at]) {
			p.at++
		}
	}
	return p.raw[start:p.at]
}

// rest appends the parts that are left, and moves past the closing bracket.
func (p *parts) rest(into []jsontext.Value) []jsontext.Value {
	for p.more() {
		into = append(into, p.next())
	}
	p.at++
	return into
}

func stringEnd(raw []byte, start int) int {
	at := start + 1
	for raw[at] != '"' {
		if raw[at] == '\\' {
			at++
		}
		at++
	}
	return at + 1
}

func bracketsEnd(raw []byte, start int) int {
	depth := 0
	for at := start; ; at++ {
		for raw[at] < '"' { // most of an indented file
			at++
		}
		switch raw[at] {
		case '"':
			at = stringEnd(raw, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
}
