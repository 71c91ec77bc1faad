package typeflow

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// builtin applies the declaration of a method or an extern. last is what its last parameter can be.
func (a *Analysis) builtin(n *node, row *mir.Builtin, subject, last Fact) Fact {
	if n.f.Called && row.Effects.Has(mir.Shrinks) {
		a.Shrunk |= subject.Sites
	}
	gives := scalar(row.Gives)
	switch row.Moves {
	case mir.NoMoves:
	case mir.GivesElement:
		return gives.or(a.elements.load(n, subject))
	case mir.StoresLast:
		a.store(n, &a.elements, subject, last)
		if n.f.Called && row.Access == mir.ArrayPush {
			a.Pushed |= subject.Sites
		}
	case mir.NewElements:
		return gives.or(a.newArrayOf(n, a.elements.load(n, subject)))
	case mir.NewStrings:
		return gives.or(a.newArrayOf(n, scalar(mir.Strings)))
	case mir.NewArray:
		return a.allocate(n, mir.TypeArray, "")
	case mir.NewMap:
		return a.allocate(n, mir.TypeMap, "")
	}
	return gives
}

func (a *Analysis) newArrayOf(n *node, elements Fact) Fact {
	array := a.allocate(n, mir.TypeArray, "")
	a.store(n, &a.elements, array, elements)
	return array
}

func (a *Analysis) extern(n *node, row *mir.Builtin, args []mir.Value) Fact {
	count := len(row.Params)
	if len(args) < count {
		return Fact{}
	}
	var subject, last Fact
	if count > 0 {
		subject, last = n.f.facts[args[0]], n.f.facts[args[count-1]]
	}
	if row.Helper != nil && row.Helper.IntValue {
		last = scalar(last.Types & mir.Ints)
	}
	if n.Op == ssa.OpSureHelper && row.Moves == mir.GivesElement {
		return a.elements.load(n, subject)
	}
	return a.builtin(n, row, subject, last)
}

// method joins what the call gives for each type that its receiver can have.
func (a *Analysis) method(n *node) Fact {
	var fact Fact
	for t := range n.arg(0).Types.Each() {
		if t == mir.TypeBox {
			fact = fact.or(a.boxMethod(n))
		} else {
			fact = fact.or(a.builtInMethod(n, t))
		}
	}
	return fact
}

func (a *Analysis) builtInMethod(n *node, t mir.Type) Fact {
	rows := mir.Methods(t, n.Name)
	if rows == nil && t.Set().Has(mir.Collections|mir.Strings) && !a.HasVersions(n.Instr) && !isBuiltIn(n.Name) {
		return a.unsupported(n) // it traps today, but a later Hakorune may have it
	}
	var fact Fact
	for _, row := range rows {
		last := n.parameter(len(row.Params))
		gives := a.builtin(n, row, n.arg(0), last)
		if row.Access == mir.ArrayGet && !last.Types.Has(^mir.Ints) {
			gives = a.elements.load(n, n.arg(0)).or(scalar(mir.Nulls)) // an int index never gives the error's text
		}
		fact = fact.or(gives)
	}
	return fact
}

func isBuiltIn(method string) bool {
	for t := range mir.AnyType.Each() {
		if mir.Methods(t, method) != nil {
			return true
		}
	}
	return false
}

// parameter is what a method with that many parameters can get as its last one.
// With one argument more, the first may be the receiver again, and is then dropped.
func (n *node) parameter(count int) Fact {
	argc := len(n.Args) - 1
	switch {
	case argc < count:
		return Fact{}
	case argc != count+1:
		return n.arg(count)
	case n.f.Root(n.Args[0]) == n.f.Root(n.Args[1]):
		return n.arg(argc)
	case !n.arg(0).Types.Has(mir.Arrays): // only arrays ignore an extra argument
		return n.arg(argc)
	}
	return n.arg(argc).or(n.arg(count))
}
