package prove

import (
	"fmt"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/facts"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// A call is an event whose label names every function that it can reach, so that two
// calls match only if the modules send them to the same place.

func (x *executor) call(callee mir.Callee, name string, args []*term.Term) *term.Term {
	switch {
	case callee.Extern != nil:
		return x.extern(callee.Extern, args)
	case callee.Function == nil:
		return x.happen(&event{label: fmt.Sprintf("call the unknown %q %t", name, x.instr.Extern), args: args, heap: x.heap, changes: true, isAnswered: true})
	}
	f, overrides := callee.Function, x.Overrides(callee.Function)
	if len(overrides) == 0 || len(args) == 0 || !args[0].Types.Has(mir.Boxes) {
		return x.invoke(f, args)
	}
	if args[0].Op != term.Fresh && !x.search {
		return x.enterCallee(fmt.Sprintf("call %q", f.Name)+describe(overrides), args)
	}
	return x.byBox(args[0], overrides,
		func(target facts.Target) *term.Term { return x.invoke(target.Function, args) },
		func() *term.Term { return x.invoke(f, args) })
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
	targets := x.Methods(method)
	if self.Op != term.Fresh && (!x.search && len(targets) > 0 || x.watched(self)) {
		return x.enterCallee(x.methodLabel(method), withSelf)
	}
	return x.byBox(self, targets, func(target facts.Target) *term.Term {
		if target.GetsReceiver {
			return x.invoke(target.Function, withSelf)
		}
		return x.invoke(target.Function, args)
	}, func() *term.Term {
		// A library may be given one of Hakorune's other boxes, and then calls methods that no built-in type has.
		isBuiltin := mir.Methods(mir.TypeString, name) != nil || mir.Methods(mir.TypeArray, name) != nil || mir.Methods(mir.TypeMap, name) != nil
		switch {
		case self.Op != term.Fresh && (x.facts.MayBeForeign(self.Sites) || !isBuiltin):
			return x.happen(&event{label: "unknown method " + name, args: withSelf, heap: x.heap, changes: true, isAnswered: true})
		case name == "birth" || name == "toString" || name == "getField" || name == "setField":
			return x.builtinMethod(mir.TypeBox, name, self, args)
		case method.IsUnmodelled() || mir.Methods(mir.TypeBox, name) != nil && x.isBox(self, mir.ConsoleBox) != term.False:
			return x.happen(&event{label: "built-in method " + name, args: withSelf, heap: x.heap})
		}
		return x.trap()
	})
}

// byBox works out a call for each box that has a function for it, and then for all other values.
func (x *executor) byBox(v *term.Term, targets []facts.Target, f func(facts.Target) *term.Term, otherwise work) *term.Term {
	if len(targets) == 0 {
		return otherwise()
	}
	return x.when(x.isBox(v, targets[0].Box),
		func() *term.Term { return f(targets[0]) },
		func() *term.Term { return x.byBox(v, targets[1:], f, otherwise) })
}

// Bounds on the calls that are inlined into each other, and on those of one function among them.
const (
	maxInlineDepth = 8
	maxRecursion   = 1
)

// isIn counts the active calls of f.
func (fr *frame) isIn(f *mir.Function) int {
	calls := 0
	for ; fr != nil; fr = fr.caller {
		calls += count(fr.Func == f)
	}
	return calls
}

func (x *executor) invoke(f *mir.Function, args []*term.Term) *term.Term {
	if x.inlines == nil || !x.inlines(x.side, f) {
		passed := make([]*term.Term, x.mostParams(f.Name))
		for i := range passed {
			passed[i] = x.argument(args, i)
		}
		return x.enterCallee("call function "+f.Name, passed)
	}
	path, guard, ok := x.path, x.guard, x.ok
	x.path = x.And(path, x.Brief(x.And(guard, ok)))
	if x.path == term.False {
		x.path = path
		return x.trap()
	}
	if x.frame.depth == maxInlineDepth || x.frame.isIn(f) > maxRecursion {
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
