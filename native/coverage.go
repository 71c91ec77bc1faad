package native

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// lineFlags gives each line of source a byte of static data, which its code sets.
type lineFlags struct {
	lines   []mir.Source
	offsets map[mir.Source]int64
}

// cover notes that the line of an instruction has run, unless the instruction before it in its block has done so.
func (l *lowerer) cover(instrs []*mir.Instr, index int) {
	if !l.options.Coverage {
		return
	}
	line := lineOf(instrs[index])
	if !line.Known() || index > 0 && lineOf(instrs[index-1]) == line {
		return
	}
	if l.flags.offsets == nil {
		l.flags.offsets = map[mir.Source]int64{}
	}
	if l.flags.offsets[line] == 0 {
		l.flags.lines = append(l.flags.lines, line)
		l.flags.offsets[line] = l.Data.words(0, 0) // two keep the data aligned
	}
	l.Store(lir.StoreByte, &lir.Expr{Op: lir.OpData, K: l.flags.offsets[line]}, lir.Const(1))
}

func lineOf(in *mir.Instr) mir.Source {
	source := in.Source()
	source.Variable = ""
	return source
}

// LinesRun returns the lines that a run reached, given the static data as the run left it.
func (p *Program) LinesRun(data []byte) []mir.Source {
	var ran []mir.Source
	for _, line := range p.flags.lines {
		if data[p.flags.offsets[line]] != 0 {
			ran = append(ran, line)
		}
	}
	return ran
}
