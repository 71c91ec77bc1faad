package search

import (
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/edit"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

const (
	// The sizes of programs, in instructions.
	largestFresh, largestMutant, mostGrowth = 60, 70, 16
	// leastCoverage is the share of a program that must run, in percent, over a few inputs.
	leastCoverage = 85
	// leastOfMutant is lower, as a constant at an edge leaves a branch with one way to go.
	leastOfMutant = 70
	// idleShare is the share of the programs, in percent, whose loops need not go round.
	idleShare   = 10
	inputsTried = 4
	mostSteps   = 1000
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
		p.profile.Outside(m, r.profile) == 0 && !p.isTooDeep(m) && p.keepsToFeatures(m) && !p.sent[fingerprint(m)] && p.isFair(m, r)
}

// keepsToFeatures looks for what a stored program can have, and no profile tells.
func (p *proposer) keepsToFeatures(m *mir.Module) bool {
	return len(m.Functions) == 1 || p.Generator.Allows(gen.Functions)
}

func (p *proposer) isTooDeep(m *mir.Module) bool {
	for _, f := range m.Functions {
		if p.Generator.Depth > 0 && p.Generator.Depth < gen.MaxDepth && mir.NewFlow(f).Loops().MaxDepth() > p.Generator.Depth {
			return true
		}
	}
	return false
}

// settle finds the inputs on which most of a program runs. It gives nil if they reach less than least percent of it, or it is not fit to send.
func (p *proposer) settle(lowered *tree.Lowered, least int) *Candidate {
	program := lowered.Program
	covered := newCoverage(lowered, !pick.Chance(p, idleShare))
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
		if best != nil && covered.percent() >= least {
			break
		}
		program = program.WithOtherInputs(p, p.Generator, nil)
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
	first int
	// flows is nil if a loop counts even when it does not go round.
	flows   []*mir.Flow
	marks   []bool
	reached int
}

func newCoverage(lowered *tree.Lowered, wantsTrips bool) *coverage {
	c := &coverage{first: len(lowered.Module.Functions) - len(lowered.Subjects())}
	for _, f := range lowered.Subjects() {
		c.marks = append(c.marks, make([]bool, f.Size())...)
		if wantsTrips {
			c.flows = append(c.flows, mir.NewFlow(f))
		}
	}
	return c
}

// add returns the number that ran in this run.
func (c *coverage) add(m *mir.Module, run *interp.Profile) (reached int) {
	at := 0
	for position, f := range m.Functions[c.first:] {
		runs := &run.Functions[c.first+position]
		idle := c.idleBlocks(position, runs)
		for b, block := range f.Blocks {
			for i := range block.Instrs {
				ran := runs.At(b, i).Runs > 0 && !slices.Contains(idle, b)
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

// idleBlocks lists the headers of the loops that made no more than one trip each time.
func (c *coverage) idleBlocks(position int, runs *interp.FunctionProfile) (headers []int) {
	if c.flows == nil {
		return nil
	}
	flow := c.flows[position]
	loops := flow.Loops()
	for _, loop := range loops.Loops {
		var trips int64
		for _, pred := range flow.Preds[loop.Header] {
			if loops.Contains(loop, pred) {
				trips += runs.At(pred, 0).Runs
			}
		}
		if trips <= runs.At(flow.Idom[loop.Header], 0).Runs {
			headers = append(headers, loop.Header)
		}
	}
	return headers
}

func (c *coverage) percent() int { return 100 * c.reached / len(c.marks) }
