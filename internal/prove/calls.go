package prove

import (
	"fmt"
	"strings"

	"github.com/prepcheck/prepcheck/internal/prove/facts"
	"github.com/prepcheck/prepcheck/internal/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// A call is an event whose label names every function that it can reach, so that two
// calls match only if the modules send them to the same place.

func (x *executor) call(callee mir.Callee, name string, args []*term.Term) *term.Term {
	switch {
	case callee.Extern != nil:
		return x.extern(callee.Extern, args)
	case callee.Function == nil:
		return x.anything(fmt.Sprintf("call the unknown %q %t", name, x.instr.Extern), args)
	}
	f, overrides := callee.Function, x.Overrides(callee.Function)
	if len(overrides) == 0 || len(args) == 0 || !args[0].Types.Has(mir.Boxes) {
		return x.invoke(f, args)
	}
	if args[0].Op != term.Fresh {
		return x.anything(fmt.Sprintf("call %q", f.Name)+describe(overrides), args)
	}
	for _, target := range overrides {
		if target.Box == args[0].Const.Text {
			f = target.Function
		}
	}
	return x.invoke(f, args)
}

func describe(targets []facts.Target) string {
	var text strings.Builder
	for _, t := range targets {
		fmt.Fprintf(&text, " %q %q %t", t.Box, t.Function.Name, t.GetsReceiver)
	}
	return text.String()
}

func (x *executor) callValue(name *term.Term, args []*term.Term) *term.Term {
	return x.byType(name, mir.Strings, func(_ mir.Type, name *term.Term) *term.Term {
		if name.Op == term.Const {
			return x.call(x.Symbols.Global(name.Const.Text, len(args)), name.Const.Text, args)
		}
		return x.anything("call by name"+x.allNames(), append([]*term.Term{name}, args...))
	})
}

func (x *executor) boxMethod(name string, self *term.Term, args []*term.Term) *term.Term {
	method, withSelf := mir.Signature{Name: name, Argc: len(args)}, append([]*term.Term{self}, args...)
	if self.Op != term.Fresh { // and so it may even be a box of Hakorune's own
		return x.anything(x.methodLabel(method), withSelf)
	}
	f, getsReceiver := x.Symbols.Method(self.Const.Text, method)
	switch {
	case f != nil && getsReceiver:
		return x.invoke(f, withSelf)
	case f != nil:
		return x.invoke(f, args)
	case name == "birth" || name == "toString" || name == "getField" || name == "setField":
		return x.builtinMethod(mir.TypeBox, name, self, args)
	case x.Symbols.IsConsole(self.Const.Text):
		return x.happen(&event{label: "console " + name, args: withSelf, heap: x.heap})
	}
	return x.trap()
}

// maxInlineDepth bounds the calls that are inlined into each other.
const maxInlineDepth = 8

func (x *executor) invoke(f *mir.Function, args []*term.Term) *term.Term {
	if x.inlines == nil || !x.inlines(f.Name) {
		passed := make([]*term.Term, x.mostParams(f.Name))
		for i := range passed {
			passed[i] = x.argument(args, i)
		}
		return x.anything("call function "+f.Name, passed)
	}
	path, guard, ok := x.path, x.guard, x.ok
	x.path = x.And(path, x.Brief(x.And(guard, ok)))
	if x.frame.depth == maxInlineDepth {
		x.leaveOut(x.path)
		x.path = path
		return x.trap()
	}
	entered := x.path
	result := x.run(f, args)
	returned := x.Within(x.path, entered)
	if result == nil {
		returned = term.False
	}
	x.path, x.guard, x.ok = path, guard, x.And(ok, returned)
	return result
}
