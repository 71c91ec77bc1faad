package prove

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// namesBlock finds a key such as the handler_bb of a catch. Control may go there by an edge that the prover does not see.
var namesBlock = regexp.MustCompile(`"(\w*(bb|block|handler|label|target)s?|then|else|default)":[-\d[]`)

// undeclared is an event that has the instruction's text, and each value that it may read.
func (x *executor) undeclared(node int, in *mir.Instr) *term.Term {
	fr := x.frame
	text := fr.Func.InstrText(in)
	if in.Dst != mir.NoValue {
		_, text, _ = strings.Cut(text, " = ")
	}
	if namesBlock.MatchString(text) {
		x.giveUp("%s is not modelled, and may lead to the block that it names", x.here())
	}
	var args []*term.Term
	for _, arg := range in.Args {
		if fr.isDefinedAt(arg, node, in) {
			args = append(args, fr.values[arg])
			text += fmt.Sprintf(" %%%d", fr.Func.ValueID(arg))
		}
	}
	return x.anything(text+x.allNames(), args)
}

func (s *shape) isDefinedAt(v mir.Value, node int, use *mir.Instr) bool {
	def := s.defs[v]
	if int(def.Node) != node {
		return def.Node >= 0 && s.Dominates(int(def.Node), node)
	}
	for _, in := range s.Func.Blocks[node].Instrs[def.Index+1:] {
		if in == use {
			return true
		}
	}
	return def.Instr.Op == mir.OpPhi
}
