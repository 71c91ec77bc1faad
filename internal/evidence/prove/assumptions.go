package prove

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/facts"
	"github.com/prepcheck/prepcheck/mir"
)

// factsFor returns the facts of the program's own runs if they can reach f, and else those of any call.
func (p *Prover) factsFor(f *mir.Function) *facts.Module {
	program := p.program()
	if program.Covers(f) {
		return program
	}
	return p.library()
}

// programFacts is nil for a library. The entry's argument is a command line, as in Hakorune, only if the program
// uses it as one. An entry that is written for other arguments would else be proved whatever was done to it.
func (p *Prover) programFacts() *facts.Module {
	entry := p.entry(p.before)
	if entry == nil {
		return nil
	}
	if p.Entry == "" && len(entry.Params) > 0 && !readsAny(entry, entry.Params[1:]) {
		ofCommandLine := facts.OfProgram(p.before.Dispatch, entry, true)
		if !readsAny(entry, entry.Params) || ofCommandLine.UsesCommandLine() {
			return ofCommandLine
		}
	}
	return facts.OfProgram(p.before.Dispatch, entry, false)
}

// EntryTakesAnything reports whether the proofs are about any arguments of the entry, and not only command lines.
func (p *Prover) EntryTakesAnything() bool { return p.program().StartsWithAnything() }

func readsAny(f *mir.Function, values []mir.Value) bool {
	for _, in := range f.Instrs() {
		if slices.ContainsFunc(in.Reads(), func(v mir.Value) bool { return slices.Contains(values, v) }) {
			return true
		}
	}
	return false
}
