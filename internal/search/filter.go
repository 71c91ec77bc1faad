package search

import (
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/search/edit"
	"github.com/prepcheck/prepcheck/internal/search/tree"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

const (
	// The sizes of programs, in instructions.
	largestFresh, largestMutant, mostGrowth = 60, 70, 16
	// leastCoverage is the share of a program that must run, in percent, over a few inputs.
	leastCoverage = 85
	inputsTried   = 4
	mostSteps     = 1000
)

// setup is that of local runs. A program that takes longer is taken not to end.
var setup = outcome.Setup{Limits: outcome.Limits{Steps: mostSteps, Memory: 1 << 20, Output: 1 << 16}}

// run is a local run of a program that may be sent.
type run struct {
	outcome.Outcome
	profile *interp.Profile
}

func (p *proposer) run(m *mir.Module) *run {
	r := &run{}
	r.Outcome, r.profile = interp.Run(p.ctx, m, interp.Options{Setup: setup, NoteQuirks: p.profile.NeedsQuirks()})
	return r
}

// isFit reports whether a program ends, is new, and keeps to the options.
func (p *proposer) isFit(m *mir.Module, r *run) bool {
	return r.Conclusive() && (r.End != outcome.Trapped || p.Generator.Allows(gen.Traps)) &&
		p.profile.Outside(m, r.profile) == 0 && !p.isTooDeep(m) && !p.sent[fingerprint(m)] && !p.hidesEndlessLoop(m, r)
}

// hidesEndlessLoop reports whether a loop that did not run would not end if it did. A right
// rewrite, such as an interchange, can make such a loop run with nothing in it, which looks like a hang.
func (p *proposer) hidesEndlessLoop(m *mir.Module, r *run) bool {
	untaken := map[*mir.Instr]bool{} // for a branch that only went one way, the other
	hasIdleLoop := false
	for position, f := range m.Functions {
		ran := func(node int) bool { return r.profile.Functions[position].At(node, 0).Runs > 0 }
		flow := mir.NewFlow(f)
		for _, loop := range flow.Loops().Loops {
			hasIdleLoop = hasIdleLoop || !ran(loop.Header)
		}
		for node, next := range flow.Succs {
			if len(next) == 2 && ran(next[0]) != ran(next[1]) {
				untaken[f.Blocks[node].Terminator()] = ran(next[1])
			}
		}
	}
	if !hasIdleLoop {
		return false
	}
	steer := func(branch *mir.Instr, taken bool) bool {
		other, isNew := untaken[branch]
		delete(untaken, branch)
		return isNew && other || !isNew && taken
	}
	steered, _ := interp.Run(p.ctx, m, interp.Options{Setup: setup, Hooks: interp.Hooks{Steer: steer}})
	return !steered.Conclusive()
}

func (p *proposer) isTooDeep(m *mir.Module) bool {
	for _, f := range m.Functions {
		if p.Generator.Depth > 0 && mir.NewFlow(f).Loops().MaxDepth() > p.Generator.Depth {
			return true
		}
	}
	return false
}

// settle finds the inputs on which most of a program runs. It gives nil if the program is not worth sending.
func (p *proposer) settle(program *tree.Program, largest int) *Candidate {
	lowered := program.Lower()
	if lowered.Module.Size() > largest {
		return nil
	}
	covered := newCoverage(lowered.Module)
	var best *tree.Program
	most := 0
	for m, tried := lowered.Module, 1; ; tried++ {
		r := p.run(m)
		if p.isFit(m, r) {
			reached := covered.add(m, r.profile)
			if reached > most {
				best, most = program, reached
			}
		}
		if best != nil && covered.isEnough() {
			break
		}
		program = program.WithOtherInputs(p, p.Generator)
		if program == nil || tried == inputsTried {
			return nil
		}
		m = edit.With(m, 0, program.LowerMain())
	}
	if best != lowered.Program {
		lowered = best.Lower()
	}
	return &Candidate{Module: lowered.Module, tree: lowered}
}

// coverage marks the instructions that have run, leaving out a main that only supplies inputs.
type coverage struct {
	first   int
	marks   []bool
	reached int
}

func newCoverage(m *mir.Module) *coverage {
	if len(m.Functions) == 1 {
		return &coverage{marks: make([]bool, m.Size())}
	}
	return &coverage{first: 1, marks: make([]bool, m.Size()-m.Functions[0].Size())}
}

// add returns the number that ran in this run.
func (c *coverage) add(m *mir.Module, run *interp.Profile) (reached int) {
	at := 0
	for position := c.first; position < len(m.Functions); position++ {
		for b, block := range m.Functions[position].Blocks {
			for i := range block.Instrs {
				ran := run.Functions[position].At(b, i).Runs > 0
				if ran {
					reached++
				}
				if ran && !c.marks[at] {
					c.marks[at] = true
					c.reached++
				}
				at++
			}
		}
	}
	return reached
}

func (c *coverage) isEnough() bool { return 100*c.reached >= leastCoverage*len(c.marks) }
