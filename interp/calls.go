package interp

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// frame is one active call. Frames are reused from call to call.
type frame struct {
	function *function
	regs     []value
	// released marks the registers that keep nothing alive. It is kept only in a module with weak references.
	released []bool
	// The instruction that is running.
	label mir.Label
	index int
}

// invoke calls a function of the module. A missing argument is null, and extra ones are ignored.
func (m *machine) invoke(f *function, args []value) value {
	if m.depth == outcome.MaxCallDepth {
		trap(outcome.TrapDepth, "calls nested deeper than %d", outcome.MaxCallDepth)
	}
	if f.blocks == nil {
		m.prepare(f)
	}
	if m.Called != nil {
		m.tellCall(f, args)
	}
	fr := m.frameFor(f)
	for i, param := range f.Params {
		fr.regs[param] = null
		if i < len(args) {
			fr.regs[param] = args[i]
		}
		if m.watching {
			m.defined(fr, param)
		}
	}
	m.depth++
	result := m.execute(fr)
	m.depth--
	return result
}

func (m *machine) frameFor(f *function) *frame {
	if m.depth == len(m.frames) {
		m.frames = append(m.frames, &frame{})
	}
	fr, size := m.frames[m.depth], f.NumValues()
	if len(fr.regs) < size {
		m.allocate(size * valueBytes)
		fr.regs = make([]value, size)
	}
	if m.hasWeak { // what an earlier call left must keep nothing alive
		m.spendOn(size * valueBytes)
		clear(fr.regs)
		fr.released = make([]bool, size)
	}
	fr.function, fr.label, fr.index = f, f.Blocks[0].Label, 0
	return fr
}

// target is what a called name stands for; nothing at all if it is unsupported.
type target struct {
	function *function
	extern   *extern
	helper   *helper
}

func (m *machine) targetOf(callee mir.Callee) *target {
	if callee.Extern == nil {
		return &target{function: m.function(callee.Function)}
	}
	name := callee.Extern.Name()
	return &target{extern: externs[name], helper: helpers[name]}
}

func (m *machine) callValue(name value, args []value) value {
	if name.typ != mir.TypeString {
		trap(outcome.TrapType, "cannot call %s", name.typ)
	}
	m.spendOn(len(name.text))
	return m.call(m.targetOf(m.symbols.Global(name.text, len(args))), name.text, args)
}

func (m *machine) call(to *target, name string, args []value) value {
	switch {
	case to.function != nil:
		return m.invoke(m.overridden(to.function, args), args)
	case to.helper != nil:
		return m.callHelper(to.helper, name, args)
	case to.extern != nil:
		return m.callExtern(to.extern, name, args)
	}
	return m.unknownCall(name, args)
}

// overridden returns the function that a call of f by name reaches: the first argument's own method, if it has one.
func (m *machine) overridden(f *function, args []value) *function {
	if len(args) == 0 || args[0].typ != mir.TypeBox {
		return f
	}
	method, overridable := f.Overridable()
	if !overridable {
		return f
	}
	own := m.symbols.Override(args[0].text, method)
	if own == nil {
		return f
	}
	return m.function(own)
}

// trace lists where the active calls stand, the innermost first.
func (m *machine) trace() []outcome.Place {
	places := make([]outcome.Place, m.depth)
	for i := range places {
		places[i] = m.frames[m.depth-1-i].place()
	}
	return places
}

func (fr *frame) place() outcome.Place {
	f := fr.function
	return outcome.Place{Function: f.Function, Block: fr.label, Index: fr.index, Instr: f.blocks[fr.label].instrs[fr.index]}
}
