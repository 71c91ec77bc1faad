package smt

import (
	"bufio"
	"errors"
	"strings"
	"unicode"
)

// expression is an atom or a list, as a solver writes them.
type expression struct {
	atom string
	list []expression
}

func (e expression) String() string {
	if e.atom != "" {
		return e.atom
	}
	parts := make([]string, len(e.list))
	for i, part := range e.list {
		parts[i] = part.String()
	}
	return "(" + strings.Join(parts, " ") + ")"
}

const maxNesting = 1000

var errNoSMT = errors.New("its reply is no SMT-LIB, or too long")

type reader struct {
	*bufio.Reader
	left int
}

func (r *reader) next() (byte, error) {
	r.left--
	if r.left < 0 {
		return 0, errNoSMT
	}
	return r.ReadByte()
}

// skipSpace returns the first byte that is no white space.
func (r *reader) skipSpace() (byte, error) {
	for {
		c, err := r.next()
		if err != nil || !unicode.IsSpace(rune(c)) {
			return c, err
		}
	}
}

func (r *reader) expression(depth int) (expression, error) {
	c, err := r.skipSpace()
	switch {
	case err != nil:
		return expression{}, err
	case c == ')' || depth > maxNesting:
		return expression{}, errNoSMT
	case c != '(':
		return r.atom(c)
	}
	var e expression
	for {
		c, err = r.skipSpace()
		if err != nil || c == ')' {
			return e, err
		}
		_ = r.UnreadByte() // it was just read
		part, err := r.expression(depth + 1)
		if err != nil {
			return e, err
		}
		e.list = append(e.list, part)
	}
}

func (r *reader) atom(first byte) (expression, error) {
	text, quoted := []byte{first}, first == '"'
	for {
		c, err := r.next()
		if err != nil {
			return expression{}, err
		}
		if !quoted && (c == '(' || c == ')' || unicode.IsSpace(rune(c))) {
			return expression{atom: string(text)}, r.UnreadByte()
		}
		text, quoted = append(text, c), quoted != (c == '"')
	}
}
