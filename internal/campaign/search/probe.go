package search

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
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
	// mostLayered bounds the instructions that such layers add.
	mostLayered = 4
)

// difference says roughly how the optimized form does something else, or is empty. Of a run that did not end, only what it printed counts.
func (p *proposer) difference(expected *run, after *mir.Module) string {
	options := interp.Options{Setup: setup, Waive: p.Waive}
	if !expected.Conclusive() && len(expected.Output) == 0 {
		return ""
	}
	if expected.Conclusive() {
		options.Limits.Steps *= 4
	}
	actual, _ := interp.Run(p.ctx, after, options)
	if expected.Conclusive() && outcome.Equivalent(&expected.Outcome, &actual) || !expected.Conclusive() && !outcome.Diverged(&expected.Outcome, &actual) {
		return ""
	}
	return ending(&expected.Outcome) + ", not " + ending(&actual)
}

func ending(run *outcome.Outcome) string {
	if run.End == outcome.Trapped && len(run.Trace) > 0 {
		return "a trap at " + change.Shape(run.Trace[0].Instr)
	}
	return fmt.Sprint(run.End)
}

func inputTypes(driver *tree.Program) string {
	if driver.HasOddInputs() {
		return ", on inputs of other types"
	}
	return ""
}

// reason is a sort of local difference, near one kind of rewrite.
type reason struct{ kind, sort, detail string }

// anywhere is the same difference near any kind of rewrite, and rough any difference of its sort.
// One rewrite shows as many kinds, so what came to nothing near one says something of the others.
func (r reason) anywhere() reason { return reason{sort: r.sort, detail: r.detail} }
func (r reason) rough() reason    { return reason{sort: r.sort} }

// wear is how often differences like this one have come to nothing.
func (p *proposer) wear(r reason) int {
	return 3*p.asked[r] + 3*p.asked[r.anywhere()] + p.asked[r.rough()]
}

// isDue makes a difference ever less likely to be sent, the more worn it is.
func (p *proposer) isDue(r reason) bool {
	const patience = 200
	return p.Intn(patience+p.wear(r)-3*p.asked[r.rough()]/4) < patience
}

// inputProbe gives both forms of an entry other inputs.
type inputProbe struct {
	*entry
	// mainAfter is the position of main in the optimized form.
	mainAfter int
	landmarks []mir.Const
}

// newInputProbe gives nil if the entry takes no inputs, or the optimizer has changed what main calls.
func newInputProbe(e *entry) *inputProbe {
	if e.driver == nil || e.driver.InMain {
		return nil
	}
	subject := e.before.Functions[1]
	optimized := e.after.Function(subject.Name)
	probe := &inputProbe{entry: e, mainAfter: slices.Index(e.after.Functions, e.after.Main())}
	if optimized == nil || len(optimized.Params) != len(subject.Params) || probe.mainAfter < 0 {
		return nil
	}
	for _, f := range append(slices.Clone(e.before.Functions[1:]), optimized) {
		for _, in := range f.Instrs() {
			if in.Op == mir.OpConst && !slices.Contains(probe.landmarks, in.Const) {
				probe.landmarks = append(probe.landmarks, in.Const)
			}
		}
	}
	return probe
}

func (probe *inputProbe) draw(p *proposer) (driver *tree.Program, before, after *mir.Module) {
	driver = probe.driver.WithOtherInputs(p, p.Generator, probe.landmarks)
	main := driver.LowerMain()
	return driver, edit.With(probe.before, 0, main), edit.With(probe.after, probe.mainAfter, main)
}

// probeInputs looks for inputs on which an entry's two forms differ.
func (p *proposer) probeInputs(e *entry) *Candidate {
	probe := newInputProbe(e)
	if probe == nil {
		return nil
	}
	var passedOver []reason
	for range inputsProbed {
		driver, before, after := probe.draw(p)
		r := p.run(before)
		how := p.difference(r, after)
		why := reason{e.kinds[0], "inputs", how + inputTypes(driver)}
		if how == "" || slices.Contains(passedOver, why) {
			continue
		}
		// An optimizer that reasons from a function's callers differs on many, and rightly.
		if !p.isDue(why) {
			passedOver = append(passedOver, why)
			continue
		}
		c := &Candidate{Module: before, driver: driver, generation: e.generation + 1, reason: why}
		if e.tree != nil {
			program := driver
			if !r.Conclusive() {
				program = program.Bounded(p, p.Generator)
			}
			c.tree = program.Lower()
			c.Module = c.tree.Module
		}
		if p.isFit(c.Module, p.run(c.Module)) {
			return c
		}
	}
	return nil
}

// probeEdits looks for twin edits that make a difference, and returns the one whose sort was sent least often.
func (p *proposer) probeEdits(e *entry, kind string) *Candidate {
	before, after := e.before, e.after
	probe := newInputProbe(e)
	if probe != nil && pick.Chance(p, 50) {
		_, otherBefore, otherAfter := probe.draw(p)
		r := p.run(otherBefore)
		if r.End == outcome.Returned && p.difference(r, otherAfter) == "" {
			before, after = otherBefore, otherAfter
		}
	}
	twins := edit.New(p.ctx, before, after, kind, setup)
	var best edit.Edit
	var why reason
	least, agreed := math.MaxInt, 0
	for range editsProbed {
		made, ok := twins.Edit(p)
		next := reason{kind, made.Sort, made.Detail}
		if !ok || !p.allows(made) || p.wear(next) >= least {
			continue
		}
		r := p.run(made.Before)
		switch {
		case !r.Conclusive():
		case p.difference(r, made.After) == "":
			agreed++
			if agreed >= editsPerLayer && made.Shared && made.Before.Size() <= e.before.Size()+mostLayered && r.End == outcome.Returned {
				twins, agreed = edit.New(p.ctx, made.Before, made.After, kind, setup), 0
			}
		case p.isFit(made.Before, r) && p.isInStep(made):
			best, why, least = made, next, p.wear(next)
		}
		if least == 0 {
			break
		}
	}
	if best.Before == nil || !p.isDue(why) {
		return nil
	}
	return &Candidate{Module: best.Trimmed(), driver: e.driver, reason: why}
}

func (p *proposer) allows(made edit.Edit) bool { return p.Generator.Allows(made.Needs) }

// isInStep reports whether what an edit inserted meets the same values on both sides, in any order.
// If not, its two places do not correspond, and a difference says nothing of the optimizer.
func (p *proposer) isInStep(made edit.Edit) bool {
	before, after, ok := made.Control()
	if !ok {
		return true
	}
	lines := func(m *mir.Module) []string { return slices.Sorted(strings.Lines(string(p.run(m).Output))) }
	return slices.Equal(lines(before), lines(after))
}
