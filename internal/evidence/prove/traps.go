package prove

import (
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// What may trap is noted, so that a failed proof can name it.

// narrowing is an instruction that may trap.
type narrowing struct {
	place
	before, after term.Cond
}

func (x *executor) noteTrap(after term.Cond) {
	side := 1
	if x.leads {
		side = 0
	}
	x.traps[side] = append(x.traps[side], narrowing{x.here(), x.path, after})
}

// culprit names the first instruction that may trap where c holds.
func (x *executor) culprit(traps []narrowing, c term.Cond) string {
	for _, t := range traps {
		if !x.Impossible(x.And(c, t.before, t.after.Not())) {
			return t.String() + x.operandTypes(t.place)
		}
	}
	return "some instruction"
}

// operandTypes says what is known of the operands of an instruction of the original.
func (x *executor) operandTypes(p place) string {
	if !x.facts.Covers(p.function) || len(p.instr.Reads()) == 0 {
		return ""
	}
	text := ""
	for _, arg := range slices.Compact(slices.Clone(p.instr.Args[:min(2, len(p.instr.Args))])) {
		types := x.facts.Of(p.function, arg).Types
		if types == term.Values {
			types = mir.AnyType
		}
		text += fmt.Sprintf("; %%%d can be %s", p.function.ValueID(arg), types)
	}
	return " (" + text[len("; "):] + ")"
}
