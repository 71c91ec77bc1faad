package facts

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Target is the function that a call reaches for one box.
type Target struct {
	Box          string
	Function     *mir.Function
	GetsReceiver bool
}

// Dispatch lists where a module's calls can go.
type Dispatch struct {
	Module  *mir.Module
	Symbols *mir.Symbols

	methods, overrides map[mir.Signature][]Target
}

// NewDispatch indexes a module.
func NewDispatch(m *mir.Module) *Dispatch {
	d := &Dispatch{m, mir.NewSymbols(m), map[mir.Signature][]Target{}, map[mir.Signature][]Target{}}
	for _, f := range m.Functions {
		for _, served := range d.Symbols.Serves(f) {
			_, getsReceiver := d.Symbols.Method(served.Box, served.Signature)
			target := Target{served.Box, f, getsReceiver}
			d.methods[served.Signature] = append(d.methods[served.Signature], target)
			if d.Symbols.Override(served.Box, served.Signature) == f {
				d.overrides[served.Signature] = append(d.overrides[served.Signature], target)
			}
		}
	}
	for _, table := range []map[mir.Signature][]Target{d.methods, d.overrides} {
		for _, targets := range table {
			slices.SortFunc(targets, func(a, b Target) int { return cmp.Compare(a.Box, b.Box) })
		}
	}
	return d
}

// Methods lists the boxes that have a function for a method, by name.
func (d *Dispatch) Methods(method mir.Signature) []Target { return d.methods[method] }

// Overrides lists the boxes that take over a call of f by name, when they are its first argument.
func (d *Dispatch) Overrides(f *mir.Function) []Target {
	method, overridable := f.Overridable()
	if !overridable {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.overrides[method]), func(t Target) bool { return t.Function == f })
}

// Callees lists the functions that an instruction may call; all of them, if it cannot tell.
func (d *Dispatch) Callees(in *mir.Instr) []*mir.Function {
	var callees []*mir.Function
	var targets []Target
	switch in.Op {
	case mir.OpMethod:
		targets = d.methods[in.Signature()]
	case mir.OpCall:
		f := d.Symbols.Callee(in).Function
		if f != nil {
			callees, targets = append(callees, f), d.Overrides(f)
		}
	case mir.OpCallValue, mir.OpUnsupported:
		return d.Module.Functions
	default:
	}
	for _, target := range targets {
		callees = append(callees, target.Function)
	}
	return callees
}
