package typeflow

import (
	"github.com/prepcheck/prepcheck/internal/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

func (a *Analysis) returns(n *node) {
	fact := scalar(mir.Nulls)
	if len(n.Args) > 0 {
		fact = n.arg(0)
	}
	if fact = fact.or(n.f.Result); fact != n.f.Result {
		n.f.Result = fact
		a.wake(n.f.callers...)
		if n.f.Called {
			for _, m := range n.f.versionOf {
				a.addResult(m, fact)
			}
		}
	}
}

// enter records a call with that many arguments. Parameters past them are null.
func (f *Function) enter(args int, arg func(int) Fact) {
	if !f.Called {
		f.Called = true
		f.start()
	}
	for i, param := range f.Func.Params {
		fact := scalar(mir.Nulls)
		if i < args {
			fact = arg(i)
		}
		f.widen(param, fact)
	}
}

// call passes args from n to callee. n is nil for the start of the run.
func (a *Analysis) call(n *node, callee *Function, args []mir.Value) Fact {
	if n != nil && !n.f.Called {
		return anything
	}
	callee.enter(len(args), func(i int) Fact { return n.f.facts[args[i]] })
	if n != nil {
		n.subscribe(&callee.callers)
	}
	return callee.Result
}

func (a *Analysis) callNamed(n *node, name string, args []mir.Value) Fact {
	if mir.IsPrint(name) {
		return scalar(mir.Nulls)
	}
	if callee := a.byName[name]; callee != nil {
		return a.call(n, callee, args)
	}
	helper := mir.HelperNamed(name)
	if helper == nil {
		return a.unsupported(n)
	}
	if len(args) != 1+helper.Access.Arity() {
		return Fact{}
	}
	receiver := n.f.facts[args[0]]
	switch helper.Access {
	case mir.ArrayGet, mir.MapGet:
		if n.Op == ssa.OpSureHelper {
			return a.elements.load(n, receiver)
		}
		return a.elements.load(n, receiver).or(scalar(mir.Ints))
	case mir.ArraySet, mir.ArrayPush, mir.MapSet:
		stored := n.f.facts[args[len(args)-1]]
		if helper.IntValue {
			stored = scalar(stored.Types & mir.Ints)
		}
		a.storeElement(n, helper.Access, receiver, stored)
	}
	return scalar(mir.Ints)
}

func (a *Analysis) storeElement(n *node, access mir.Access, receiver, stored Fact) {
	a.store(n, &a.elements, receiver, stored)
	if access == mir.ArrayPush && n.f.Called {
		a.Pushed |= receiver.Sites
	}
}

// method joins what the call gives for each type that its receiver can have.
func (a *Analysis) method(n *node) Fact {
	var fact Fact
	receiver := n.arg(0)
	if n.Name == "toString" && receiver.Types.Has(^mir.Nulls&^mir.Boxes) {
		fact.Types = mir.Strings
	}
	for _, t := range [...]mir.Type{mir.TypeArray, mir.TypeMap} {
		if receiver.Types.Has(t.Set()) {
			fact = fact.or(a.collectionMethod(n, t))
		}
	}
	if receiver.Types.Has(mir.Strings) {
		fact.Types |= stringMethodTypes(n.Name)
	}
	if receiver.Types.Has(mir.Boxes) {
		fact = fact.or(a.boxMethod(n))
	}
	return fact
}

// collectionMethod need not check the count of arguments, or drop a repeated
// receiver: a call that does not fit traps, and the last argument is the last either way.
func (a *Analysis) collectionMethod(n *node, t mir.Type) Fact {
	receiver, last := n.arg(0), n.arg(len(n.Args)-1)
	switch access := mir.MethodAccess(t, n.Name); access {
	case mir.ArrayGet:
		absent := mir.Nulls
		if last.Types.Has(^mir.Ints) {
			absent |= mir.Strings
		}
		return a.elements.load(n, receiver).or(scalar(absent))
	case mir.MapGet:
		return a.elements.load(n, receiver).or(scalar(mir.Strings))
	case mir.ArraySet, mir.ArrayPush:
		a.storeElement(n, access, receiver, last)
		return scalar(mir.Nulls)
	case mir.MapSet:
		a.storeElement(n, access, receiver, last)
		return scalar(mir.Strings)
	case mir.MapHas:
		return scalar(mir.Bools)
	case mir.ArrayLen, mir.MapLen:
		return scalar(mir.Ints)
	}
	switch n.Name {
	case "birth":
		return scalar(mir.Nulls)
	case "indexOf":
		return scalar(mir.Ints)
	case "pop", "delete", "remove", "clear":
		if n.f.Called {
			a.Shrunk |= receiver.Sites
		}
		if t == mir.TypeMap {
			return scalar(mir.Strings)
		}
		return a.elements.load(n, receiver).or(scalar(mir.Nulls))
	case "keys", "values":
		listing, listed := a.allocate(n, mir.TypeArray), scalar(mir.Strings)
		if n.Name == "values" {
			listed = a.elements.load(n, receiver)
		}
		a.store(n, &a.elements, listing, listed)
		return listing
	}
	return Fact{}
}

func stringMethodTypes(name string) mir.TypeSet {
	switch name {
	case "len", "length", "size", "indexOf", "lastIndexOf":
		return mir.Ints
	case "contains":
		return mir.Bools
	case "substring", "concat", "replace", "trim", "toUpper":
		return mir.Strings
	}
	return 0
}
