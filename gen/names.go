package gen

import "github.com/prepcheck/prepcheck/mir"

// These policies call functions under names that are not quite theirs. To a
// careless analysis such a function is never called, or another one is.

// announcer is a function that prints its name and its last parameter.
func announcer(params int) fixed {
	return fixed{params: params, build: func(b *mir.Builder, p []mir.Value) mir.Value {
		b.Print(b.Const(mir.String(b.Func.Name)))
		if len(p) > 1 {
			b.Print(p[len(p)-1])
		}
		return b.Int(int64(len(b.Func.Name)))
	}}
}

func (f *function) looseNames() {
	a := f.intLeaf()
	if f.chance(50) {
		f.define("Main.show/1", say)
		f.observeInt(f.call(oneOf(f, "main.show/1", "main.show", "Main.show"), a))
		return
	}
	f.define("Pick.one/1", identity)
	f.define("Pick.one/2", pair)
	f.observeInt(f.call("Pick.one", a))
	f.observeInt(f.call("Pick.one", a, f.changing()))
}

func (f *function) overrides() {
	a := f.intLeaf()
	switch f.Intn(5) {
	case 0, 1: // a call by name goes to the first argument's own method
		f.define("Shape.area/1", announcer(2))
		f.define("Square.area/1", announcer(2))
		f.observeInt(f.Call("Shape.area/1", f.either(f.NewBox("Square"), f.NewBox("Shape")), a))
	case 2:
		f.define("TallyInstance.add/1", announcer(2))
		f.define("Tally.sub/2", announcer(2))
		f.observeInt(f.Method(oneOf(f, "add", "sub"), f.NewBox("Tally"), a))
	case 3: // a static method gets no receiver
		f.define("Maths.same/1", say)
		f.observeInt(f.Method("same", f.NewBox("Maths"), a))
	default:
		f.define("Label.str/0", announcer(1))
		f.Print(f.Method("toString", f.NewBox("Label")))
	}
}
