package interp

import (
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// A weak reference holds its target's object, and in bits the target's type.

func newWeak(target value) value {
	if !mir.References.Has(target.typ.Set()) {
		trap(outcome.TrapType, "a weak reference to %s", target.typ)
	}
	return value{typ: mir.TypeWeak, bits: int64(target.typ), object: target.object}
}

// strengthen gives a weak reference's target, or null if that is gone; and any other value as it is.
func (m *machine) strengthen(v value) value {
	switch {
	case v.typ != mir.TypeWeak:
		return v
	case m.isAlive(v.object):
		return value{typ: mir.Type(v.bits), object: v.object}
	}
	return null
}

// isAlive reports whether a value of an active call leads to target. An object that
// leads to itself is alive too: Hakorune counts references, and never frees such a cycle.
func (m *machine) isAlive(target *object) bool {
	var roots []value
	for _, active := range m.frames[:m.depth] {
		m.spend(active.function.NumValues())
		for register, v := range active.regs[:active.function.NumValues()] {
			if register == int(mir.NoValue) || active.released[register] || !mir.References.Has(v.typ.Set()) {
				continue
			}
			if v.object == target {
				return true
			}
			roots = append(roots, v)
		}
	}
	roots = slices.AppendSeq(append(roots, target.items...), maps.Values(target.entries))
	m.spend(len(roots))
	alive := false
	m.walk(roots, strongOnly, func(o *object) {
		m.spend(1 + len(o.items) + len(o.entries))
		alive = alive || o == target
	})
	return alive
}

// release stops all values of the running call that are these objects from keeping them alive.
func (m *machine) release(fr *frame, values []mir.Value) {
	for _, named := range values {
		dropped := fr.regs[named]
		if fr.released[named] || !mir.References.Has(dropped.typ.Set()) {
			continue
		}
		m.spend(len(fr.released))
		for register := range fr.released {
			fr.released[register] = fr.released[register] || fr.regs[register] == dropped
		}
	}
}
