package gen

import (
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/mir"
)

// These policies use externs and built-in boxes, whose effects a rewrite has to know.

// otherPrints prints twice under another name, so that neither call can be merged or dropped.
func (f *function) otherPrints() {
	v := f.intLeaf()
	switch f.Intn(4) {
	case 0:
		f.Extern(oneOf(f, "env.console.warn", "env.console.error"), v)
		f.Call("error", v)
	case 1:
		f.Call("print")
		f.Call("print", v, f.changing())
	default:
		name := oneOf(f, "print", "print/1", "nyash.builtin.print")
		f.Call(name, v)
		f.Print(f.Call(name, v))
	}
}

// environment reads a variable on both sides of a change. Its name is one that no runner's environment has.
func (f *function) environment() {
	name := f.str(oneOf(f, "PREPCHECK_GENERATED_A", "PREPCHECK_GENERATED_B"))
	get := oneOf(f, "env.get", "env.get/1")
	f.Print(f.Extern(get, name))
	f.perhaps(func() { f.Extern("env.set", name, f.Apply(mir.Add, f.str("v"), f.changing())) })
	f.Print(f.Extern(get, name))
}

// exit ends the run from the middle of a block.
func (f *function) exit() {
	f.Call("exit", f.with(mir.And, f.vars[sum].value, 63))
	f.dropResult()
	f.Print(f.intLeaf())
}

// commandLine uses the entry's parameter, which is an array though nothing in the module makes it one.
func (f *function) commandLine() {
	args := f.use(f.Func.Params[0])
	f.observeInt(f.length(args))
	f.do("push", args, f.changing())
	f.Print(f.Method("get", args, f.Int(0)))
}

// valueBoxes makes a value box, which is its argument only if that has the box's type.
func (f *function) valueBoxes() {
	for range 2 {
		name := oneOf(f, mir.StringBox, mir.IntegerBox, mir.BoolBox)
		var args []mir.Value
		if f.chance(75) {
			args = append(args, f.hidden(oneOf(f, mir.Int(7), mir.String("7"), mir.Bool(true))))
		}
		f.reveal(f.NewBox(name, args...))
	}
}

func (f *function) console() {
	console, v := f.NewBox(mir.ConsoleBox), f.intLeaf()
	for range 2 {
		switch choice := f.Intn(6); {
		case choice == 0: // an array has a method of this name, which prints nothing
			f.do("clear", console)
		case choice == 1 && f.has(OddArguments|RepeatedText):
			f.do("log", console, console, v)
		default:
			f.do(oneOf(f, "log", "println", "warn", "error"), console, v)
		}
	}
}

// debug mentions a value that nothing else uses.
func (f *function) debug() {
	v := f.intExpr(1)
	if f.chance(70) {
		f.Effect(mir.OpDebug, "here", v)
	} else {
		f.Effect(mir.OpNop, "keepalive", v)
	}
}

// runtimeHelpers leaves out those that make a handle, after which a trap is unsupported.
var runtimeHelpers = externsWhere(func(row *mir.Builtin) bool {
	return profile.OfExtern(row) == profile.Helpers && row.Helper == nil && len(row.Params) > 0
})

// runtimeHelperCall calls a helper that is not hot, on a collection of its own.
func (f *function) runtimeHelperCall() {
	row := oneOf(f, runtimeHelpers...)
	subject := f.ownArray()
	if row.Params[0] == mir.Maps || f.chance(40) {
		subject = f.newCollection(intMap)
	}
	args := make([]mir.Value, len(row.Params))
	for i, types := range row.Params {
		switch {
		case i == 0 && types != mir.Ints:
			args[i] = subject
		case types == mir.Strings:
			args[i] = f.str(oneOf(f, mir.ArrayBox, mir.MapBox))
		default:
			args[i] = f.position()
		}
	}
	f.Print(f.Extern(oneOf(f, row.Names...), args...))
	f.Print(subject)
}
