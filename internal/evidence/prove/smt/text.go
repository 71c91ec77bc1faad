package smt

import (
	"strconv"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// constrainText tells the solver the little that it knows of strings: their lengths, and which are the texts of ints.
func (s *Script) constrainText(t *term.Term, name string) {
	switch {
	case t.Func == term.ByteCount:
		s.assert(call("=", call("=", name, word(0)), call("=", s.term(t.Args[0]), word(0))))
	case t.Func == term.IntText:
		s.spellsInt(name, s.term(t.Args[0]))
	case t.Op == term.Const && t.Types == mir.Strings:
		s.assert(call("=", s.ofWord(term.ByteCount.Name, "W", name), word(int64(len(t.Const.Text)))))
		n, err := strconv.ParseInt(t.Const.Text, 10, 64)
		if err != nil || strconv.FormatInt(n, 10) != t.Const.Text {
			s.assert(call("not", s.ofWord(isIntText, "Bool", name)))
			return
		}
		s.assert(call("=", s.ofWord(term.IntText.Name, "W", word(n)), name))
		s.spellsInt(name, word(n))
	}
}

const isIntText = "isIntText"

// spellsInt says that a string is the text of this int, and so of no other.
func (s *Script) spellsInt(text, n string) {
	s.assert(s.ofWord(isIntText, "Bool", text))
	s.assert(call("=", s.ofWord("intOfText", "W", text), n))
}

func (s *Script) ofWord(function, gives, arg string) string {
	return s.uninterpreted(function, gives, []string{"W"}, arg)
}
