package smt

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// Model gives values to the terms of a satisfiable script. A string or an object is a number, in Bits.
type Model struct {
	Values map[*term.Term]mir.Const
	// Initial holds, for each Load, what was at that place when the function began.
	Initial map[*term.Term]mir.Const
	// Texts holds the strings that the script names.
	Texts map[int64]string
}

// initialMemory returns the memory that another was made from, in the end.
func initialMemory(memory *term.Term) *term.Term {
	for len(memory.Args) > 0 {
		memory = memory.Args[0]
	}
	return memory
}

// Model reads the model of the script that was just found satisfiable.
func (s *Solver) Model(ctx context.Context, script *Script) (*Model, error) {
	m := &Model{map[*term.Term]mir.Const{}, map[*term.Term]mir.Const{}, map[int64]string{}}
	for text, id := range script.strings {
		m.Texts[id] = text
	}
	type wanted struct {
		of   *term.Term
		into map[*term.Term]mir.Const
	}
	var order []wanted
	var questions []string
	for _, t := range script.Terms {
		if t.Types != 0 {
			order, questions = append(order, wanted{t, m.Values}), append(questions, script.value(t))
		}
		if t.Op == term.Load && script.terms[initialMemory(t.Args[0])] {
			order, questions = append(order, wanted{t, m.Initial}), append(questions, script.cell(initialMemory(t.Args[0]), t))
		}
	}
	if len(order) == 0 {
		return m, nil
	}
	reply, err := s.ask(ctx, "(get-value ("+strings.Join(questions, " ")+"))\n")
	if err != nil {
		return nil, s.failure(err)
	}
	if len(reply.list) != len(order) || reply.list[0].atom != "" {
		s.Close()
		if reply.saysLimit() {
			return m, nil
		}
		return nil, s.failure(fmt.Errorf("it replied %.200q", reply.String()))
	}
	for i, pair := range reply.list {
		if len(pair.list) == 2 {
			order[i].into[order[i].of] = pair.list[1].constant()
		}
	}
	return m, nil
}

// constant reads a V. What it cannot read is null: a model is only a guess, which is replayed.
func (e expression) constant() mir.Const {
	if len(e.list) != 2 {
		return mir.Const{}
	}
	for t := range term.Values.Each() {
		if t.String() == e.list[0].atom {
			return mir.Const{Type: t, Bits: e.list[1].bits()}
		}
	}
	return mir.Const{}
}

func (e expression) bits() int64 {
	if e.atom == "true" {
		return 1
	}
	n, _ := strconv.ParseUint(strings.Replace(e.atom, "#", "0", 1), 0, 64)
	return int64(n)
}

// PreferOld asks that a value be no object that the function makes.
func (s *Script) PreferOld(t *term.Term) {
	value := s.value(t)
	for kind := range (t.Types & mir.References).Each() {
		s.assert(call("=>", hasType(value, kind.Set()), call("bvsge", call("of-"+kind.String(), value), word(0))))
	}
}
