package search

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/edit"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// A probe changes a program and its optimized form alike, and runs both. A difference proves
// nothing, as the optimizer might have treated the changed program otherwise. So that is sent.

const (
	inputsProbed = 24
	editsProbed  = 80
	// After that many edits that made no difference, the next ones go on top of the last.
	editsPerLayer = 16
)

// differs reports whether the optimized form does something else. Of a run that did not end, only what it printed counts.
func (p *proposer) differs(expected *run, after *mir.Module) bool {
	options := interp.Options{Setup: setup, Waive: p.Waive}
	if !expected.Conclusive() && len(expected.Output) == 0 {
		return false
	}
	if expected.Conclusive() {
		options.Limits.Steps *= 4
	}
	actual, _ := interp.Run(p.ctx, after, options)
	if !expected.Conclusive() {
		return outcome.Diverged(&expected.Outcome, &actual)
	}
	return !outcome.Equivalent(&expected.Outcome, &actual)
}

// reason is a sort of local difference, near one kind of rewrite.
type reason struct{ kind, sort, detail string }

func (r reason) rough() reason { return reason{kind: r.kind, sort: r.sort} }

// wear is how often differences like this one have come to nothing.
func (p *proposer) wear(r reason) int { return 16*p.asked[r] + p.asked[r.rough()] }

// isDue makes a difference ever less likely to be sent, the more worn it is.
func (p *proposer) isDue(r reason) bool {
	const patience = 2
	return p.Intn(patience+p.asked[r]) < patience
}

// withOtherInputs gives both forms of an entry a new main. It gives nil if the optimizer has changed what main calls.
func (p *proposer) withOtherInputs(e *entry) (program *tree.Program, before, after *mir.Module) {
	if e.tree == nil || len(e.before.Functions) == 1 {
		return nil, nil, nil
	}
	subject := e.before.Functions[1]
	optimized := e.after.Function(subject.Name)
	at := slices.Index(e.after.Functions, e.after.Main())
	if optimized == nil || len(optimized.Params) != len(subject.Params) || at < 0 {
		return nil, nil, nil
	}
	program = e.tree.WithOtherInputs(p, p.Generator)
	main := program.LowerMain()
	return program, edit.With(e.before, 0, main), edit.With(e.after, at, main)
}

// probeInputs looks for inputs on which an entry's two forms differ.
func (p *proposer) probeInputs(e *entry) *Candidate {
	// An optimizer that reasons from a function's callers differs on many, and rightly.
	why := reason{e.kind, "inputs", "any"}
	if !p.isDue(why) {
		return nil
	}
	for range inputsProbed {
		program, before, after := p.withOtherInputs(e)
		if program == nil {
			break
		}
		r := p.run(before)
		if !p.differs(r, after) {
			continue
		}
		program = program.Unmarked()
		if !r.Conclusive() {
			program = program.Bounded(p, p.Generator)
		}
		lowered := program.Lower()
		if p.isFit(lowered.Module, p.run(lowered.Module)) {
			return &Candidate{Module: lowered.Module, tree: lowered, reason: why}
		}
	}
	return nil
}

// probeEdits looks for twin edits that make a difference, and returns the one whose sort was sent least often.
func (p *proposer) probeEdits(e *entry, kind string) *Candidate {
	before, after := e.before, e.after
	if pick.Chance(p, 50) {
		program, otherBefore, otherAfter := p.withOtherInputs(e)
		if program != nil && p.run(otherBefore).End == outcome.Returned {
			before, after = otherBefore, otherAfter
		}
	}
	twins := edit.New(p.ctx, before, after, kind, setup)
	var best *Candidate
	agreed := 0
	for range editsProbed {
		made, ok := twins.Edit(p)
		why := reason{kind, made.Sort, made.Detail}
		if !ok || best != nil && p.wear(why) >= p.wear(best.reason) {
			continue
		}
		r := p.run(made.Before)
		switch {
		case !r.Conclusive():
		case !p.differs(r, made.After):
			agreed++
			if agreed >= editsPerLayer && made.Shared && r.End == outcome.Returned {
				twins, agreed = edit.New(p.ctx, made.Before, made.After, kind, setup), 0
			}
		case p.isFit(made.Before, r):
			best = &Candidate{Module: made.Before, reason: why}
		}
		if best != nil && p.wear(best.reason) == 0 {
			break
		}
	}
	if best == nil || !p.isDue(best.reason) {
		return nil
	}
	return best
}
