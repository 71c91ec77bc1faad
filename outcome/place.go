package outcome

import (
	"fmt"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// Place is one instruction of the module that ran.
type Place struct {
	Function *mir.Function
	Block    mir.Label
	// Index is the instruction's position in its block.
	Index int
	Instr *mir.Instr
}

func (p Place) String() string {
	f := p.Function
	source := p.Instr.Source()
	if source.Known() {
		return fmt.Sprintf("%s, in %s", source, f.Name)
	}
	return fmt.Sprintf("function %s, block %d, instruction %d (%.200s)", f.Name, f.BlockID(p.Block), p.Index, f.InstrText(p.Instr))
}

// shownCalls is the number of places that Where shows at each end of a long trace.
const shownCalls = 5

// Where says, a line each, where the run stopped and which calls led there. It is empty if that is not known.
func (o *Outcome) Where() string {
	var lines []string
	for i, place := range o.Trace {
		switch {
		case i == 0:
			lines = append(lines, "at "+place.String())
		case i < shownCalls || i >= len(o.Trace)-shownCalls:
			lines = append(lines, "called from "+place.String())
		case i == shownCalls:
			lines = append(lines, fmt.Sprintf("… %d more calls", len(o.Trace)-2*shownCalls))
		}
	}
	return strings.Join(lines, "\n")
}
