package aotprep

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// unit is a module being optimized, with the analyses that its passes share.
type unit struct {
	Optimizer
	module    *mir.Module
	functions []function
	pass      string
	// analysis stays true through passes that keep what each value is. One that
	// removes a path sets outdated, as the types could now be sharper.
	analysis *typeflow.Analysis
	outdated bool
}

// function is what a pass works on.
type function struct {
	*mir.Function
	unit     *unit
	position int
	cached   *ssa.Info
}

func newUnit(o Optimizer, m *mir.Module) *unit {
	u := &unit{Optimizer: o, module: m, functions: make([]function, len(m.Functions))}
	for i, f := range m.Functions {
		u.functions[i] = function{Function: f, unit: u, position: i}
		// What unreachable blocks hold need not be valid, so no pass could keep it right.
		if ssa.DeleteUnreachable(f) {
			f.MarkEdited()
		}
	}
	return u
}

func (u *unit) run(p pass) {
	u.pass = p.name
	for i := range u.functions {
		f := &u.functions[i]
		if p.run(f) {
			f.MarkEdited()
		}
	}
	if u.outdated {
		u.analysis, u.outdated = nil, false
	}
}

// edited is for a pass that has changed the blocks, or where values are defined.
// Deleting instructions, or changing them in place, leaves the Info usable.
func (f *function) edited() {
	f.cached = nil
	f.MarkEdited()
}

func (f *function) info() *ssa.Info {
	if f.cached == nil {
		f.cached = ssa.Analyze(f.Function)
	}
	return f.cached
}

func (f *function) types() *typeflow.Function {
	u := f.unit
	if u.analysis == nil {
		infos := make([]*ssa.Info, len(u.functions))
		for i := range infos {
			infos[i] = u.functions[i].info()
		}
		u.analysis = typeflow.AnalyzeWith(u.module, infos, typeflow.Options{Entry: u.Entry, Args: u.Args})
	}
	types := u.analysis.Functions[f.position]
	types.Info = f.info()
	return types
}

// allow asks whether a rewrite may go ahead.
func (f *function) allow(in *mir.Instr, rule string) bool {
	return f.unit.Allow == nil || f.unit.Allow(Rewrite{f.unit.pass, f.Function, in, rule})
}

func (f *function) allowing(rule string) func(*mir.Instr) bool {
	return func(in *mir.Instr) bool { return f.allow(in, rule) }
}
