package native

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/speculate"
)

func (l *lowerer) operands(values []mir.Value) []operand {
	operands := make([]operand, len(values))
	for i, v := range values {
		operands[i] = l.values[v]
	}
	return operands
}

func words(operands ...operand) []*lir.Expr {
	words := make([]*lir.Expr, 0, 2*len(operands))
	for _, o := range operands {
		words = append(words, o.tag, o.bits)
	}
	return words
}

func (l *lowerer) call(in *mir.Instr) operand {
	args, callee := l.operands(in.Args), l.analysis.Symbols.Callee(in)
	switch {
	case callee.Extern != nil:
		return l.callExtern(in, callee.Extern, args)
	case callee.Function == nil:
		return l.unsupported(in.Name)
	}
	named := l.analysis.Named(callee.Function.Name)
	if l.countsDepth && l.tier == Fast {
		own := l.depth
		defer func() { l.depth = own }()
		l.depth = lir.Binary(lir.OpAdd, own, lir.Const(speculate.CallsInlined(in)))
	}
	return l.dispatch(l.f.Overriders(in), args, func() operand { return l.callFunction(named, args) })
}

// method dispatches first on the kind of a user box, and then on the receiver's tag.
func (l *lowerer) method(in *mir.Instr) operand {
	args := l.operands(in.Args)
	if l.f.Types(in.Args[0]) == mir.Strings && len(args) == 1 && l.f.IsLength(in) { // no helper stands for this one
		return intOperand(l.runtime("StringLength", args[0].bits)[0])
	}
	return l.dispatch(l.f.OwnMethods(in), args, func() operand { return l.builtinMethod(in, args) })
}

// dispatch calls the version for the kind of box that the first argument is, or else builds otherwise.
func (l *lowerer) dispatch(versions []typeflow.Version, args []operand, otherwise func() operand) operand {
	if len(versions) == 0 {
		return otherwise()
	}
	result, done := operand{l.NewVar(false), l.NewVar(false)}, l.NewLabel()
	give := func(o operand) {
		l.assign(result, o)
		l.Jump(done)
	}
	l.Block(done, func() {
		l.If(args[0].is(mir.TypeBox), func() {
			kind := l.runtime("BoxKind", args[0].bits)[0]
			for _, version := range versions {
				passed := args
				if !version.GetsReceiver {
					passed = args[1:]
				}
				l.If(lir.Binary(lir.OpEq, kind, l.number(version.Box)), func() { give(l.callFunction(version.Function, passed)) }, nil)
			}
		}, nil)
		give(otherwise())
	})
	return result
}

// mostPassed is the number of parameters above which a function gets its arguments in
// memory, and their count as its parameter. So a call costs nothing for those that it leaves out.
const mostPassed = 16

func takesMemory(f *typeflow.Function) bool { return len(f.Func.Params) > mostPassed }

// paramWords is the number of words in which a function gets its arguments.
func paramWords(f *typeflow.Function) int {
	if takesMemory(f) {
		return 1
	}
	count := 0
	for _, param := range f.Func.Params {
		count += wordsFor(f.Types(param))
	}
	return count
}

// passedAt is the place in memory of an argument of f. The function reads it before it calls any other.
func (p *program) passedAt(f *typeflow.Function, i int) operand {
	if p.passed[f] == nil {
		p.passed[f] = &lir.Expr{Op: lir.OpData, K: p.Data.words(make([]int64, 2*len(f.Func.Params))...)}
	}
	at := int64(16 * i)
	return operand{&lir.Expr{Op: lir.OpLoad, X: p.passed[f], K: at}, &lir.Expr{Op: lir.OpLoad, X: p.passed[f], K: at + 8}}
}

func (l *lowerer) callFunction(callee *typeflow.Function, args []operand) operand {
	words := l.sendArguments(callee, args[:min(len(args), len(callee.Func.Params))])
	if l.countsDepth {
		words = append(words, lir.Binary(lir.OpAdd, l.depth, lir.Bool(!isDispatcher(callee.Func))))
	}
	result, _ := receive(callee.Result.Types, l.Call(l.funcs[callee], words...))
	return result
}

func (l *lowerer) sendArguments(callee *typeflow.Function, args []operand) []*lir.Expr {
	if takesMemory(callee) {
		for i, arg := range args {
			l.assign(l.passedAt(callee, i), arg)
		}
		return []*lir.Expr{lir.Const(int64(len(args)))}
	}
	var words []*lir.Expr
	for i, param := range callee.Func.Params {
		arg := null
		if i < len(args) {
			arg = args[i]
		}
		words = send(words, callee.Types(param), arg)
	}
	return words
}

// receiveArguments gives the parameters their values, and returns the words after them.
func (l *lowerer) receiveArguments(words []*lir.Expr) []*lir.Expr {
	if !takesMemory(l.f) {
		for _, param := range l.f.Func.Params {
			l.values[param], words = receive(l.f.Types(param), words)
		}
		return words
	}
	uses := ssa.UseCounts(l.f.Func)
	for i, param := range l.f.Func.Params {
		l.values[param] = null
		if l.f.Types(param) == mir.Nulls || uses[param] == 0 && !l.hasWeak {
			continue
		}
		given, passed := lir.Binary(lir.OpLt, lir.Const(int64(i)), words[0]), l.passedAt(l.f, i)
		l.values[param] = l.variables(l.f.Types(param))
		l.assign(l.values[param], operand{lir.Select(given, passed.tag, null.tag), lir.Select(given, passed.bits, null.bits)})
	}
	return words[1:]
}
