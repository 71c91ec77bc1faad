package typeflow

import (
	"github.com/prepcheck/prepcheck/mir"
)

func (a *Analysis) returns(n *node) {
	fact := scalar(mir.Nulls)
	if len(n.Args) > 0 {
		fact = n.arg(0)
	}
	fact = fact.or(n.f.Result)
	if fact != n.f.Result {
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
		f.fewestArgs = len(f.Func.Params)
	}
	params := f.Func.Params[:min(max(args, f.fewestArgs), len(f.Func.Params))] // the rest are known to be null
	f.fewestArgs = min(f.fewestArgs, args)
	for i, param := range params {
		fact := scalar(mir.Nulls)
		if i < args {
			fact = arg(i)
		}
		f.widen(param, fact)
	}
}

// call passes args from n to callee.
func (a *Analysis) call(n *node, callee *Function, args []mir.Value) Fact {
	if !n.f.Called {
		return anything
	}
	callee.enter(len(args), func(i int) Fact { return n.f.facts[args[i]] })
	n.subscribe(&callee.callers)
	return callee.Result
}

func (a *Analysis) callNamed(n *node, callee mir.Callee, args []mir.Value) Fact {
	switch {
	case callee.Function != nil:
		return a.call(n, a.Named(callee.Function.Name), args).or(a.overrides(n, callee.Function, args))
	case callee.Extern != nil:
		return a.extern(n, callee.Extern, args)
	}
	return a.unsupported(n)
}

func (a *Analysis) callValue(n *node) Fact {
	name, known := n.f.Const(n.Args[0])
	if !known {
		a.open = a.open || n.f.Called
		return anything
	}
	args := n.Args[1:]
	return a.callNamed(n, a.Symbols.Global(name.Text, len(args)), args)
}
