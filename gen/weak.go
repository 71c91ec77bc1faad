package gen

import "github.com/prepcheck/prepcheck/mir"

// A correct optimizer may delete or move a value that is dead, so the target
// of a weak reference is either used after the last load, or out of every call's reach.

// canWeaken keeps weak references to the start of a large function, as each load looks at all the values of the active calls.
func (f *function) canWeaken() bool { return f.Func.NumValues() < 2*DefaultSize }

func (f *function) strengthen(weak mir.Value) mir.Value {
	return f.Define(mir.OpWeakLoad, "", weak).Dst
}

// liveTarget changes an array through a weak reference, between two reads of it.
func (f *function) liveTarget() {
	array := f.subject(intArray)
	weak := f.use(f.Define(mir.OpWeakNew, "", array).Dst)
	f.observeInt(f.length(array))
	f.perhaps(func() { f.do("push", f.strengthen(weak), f.changing()) })
	if f.chance(30) {
		f.Print(weak)
	}
	f.observeInt(f.length(array))
	f.Print(array)
}

// orphan returns a weak reference to an array that is gone, even if the call is inlined.
var orphan = fixed{"Util.orphan", 0, func(b *mir.Builder, _ []mir.Value) mir.Value {
	array := b.NewBox(mir.ArrayBox)
	weak := b.Define(mir.OpWeakNew, "", array).Dst
	b.Effect(mir.OpNop, mir.ReleaseStrong, array)
	return weak
}}

func (f *function) deadTarget() {
	weak := f.callFixed(orphan)
	f.reveal(f.strengthen(weak))
	f.Print(f.Apply(mir.Eq, weak, f.Const(mir.Const{})))
}
