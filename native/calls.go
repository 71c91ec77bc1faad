package native

import (
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/internal/ssa"
	"github.com/prepcheck/prepcheck/internal/typeflow"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/lir"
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
	args := l.operands(in.Args)
	callee, helper := l.analysis.Named(in.Name), l.analysis.Helper(in)
	switch prints := mir.IsPrint(in.Name); {
	case prints && len(args) == 1:
		l.runtime("Print", words(args...)...)
	case !prints && callee != nil:
		return l.callFunction(callee, args)
	case helper != nil:
		return l.callHelper(in, helper, args)
	case prints || mir.HelperNamed(in.Name) != nil:
		l.runtime("TrapExtern")
	default:
		l.runtime("Unsupported", l.Data.text(in.Name))
	}
	return null
}

func (l *lowerer) callFunction(callee *typeflow.Function, args []operand) operand {
	var words []*lir.Expr
	for i, param := range callee.Func.Params {
		arg := null
		if i < len(args) {
			arg = args[i]
		}
		words = send(words, callee.Types(param), arg)
	}
	if l.countsDepth {
		words = append(words, lir.Binary(lir.OpAdd, l.depth, lir.Bool(!isDispatcher(callee.Func))))
	}
	result, _ := receive(callee.Result.Types, l.Call(l.funcs[callee], words...))
	return result
}

func (l *lowerer) callHelper(in *mir.Instr, helper *mir.Helper, args []operand) operand {
	receiver, last := args[0], args[len(args)-1]
	fits := lir.Bool(true)
	if helper.IntKey {
		fits = args[1].is(mir.TypeInt)
	}
	if helper.IntValue {
		fits = lir.Binary(lir.OpAnd, fits, last.is(mir.TypeInt))
	}
	l.need("NeedFit", fits)
	if helper.IntKey {
		args[1] = intOperand(args[1].bits)
	}
	kind := "Hot"
	if in.Op == ssa.OpSureHelper {
		kind = "Sure"
	}
	var result *lir.Expr
	switch helper.Access {
	case mir.ArrayGet:
		return pair(l.runtime(kind+"ArrayGet", receiver.tag, receiver.bits, last.bits))
	case mir.MapGet:
		return pair(l.runtime(kind+"MapGet", words(args...)...))
	case mir.ArrayLen, mir.MapLen:
		return intOperand(l.runtime("HotLength", receiver.tag, receiver.bits, tagOf(helper.Access.Receiver()))[0])
	case mir.MapHas:
		return intOperand(l.runtime("HotMapHas", words(args...)...)[0])
	case mir.ArrayPush:
		return intOperand(l.push(in, receiver, last))
	case mir.ArraySet:
		result = l.runtime("HotArraySet", receiver.tag, receiver.bits, args[1].bits, last.tag, last.bits)[0]
	default:
		result = l.runtime("HotMapSet", words(args...)...)[0]
	}
	if helper.Classic {
		result = lir.Const(0)
	}
	return intOperand(result)
}

func (l *lowerer) push(in *mir.Instr, array, pushed operand) *lir.Expr {
	fact := l.f.Fact(in.Args[0])
	if t, alike := l.analysis.Elements(fact.Sites).Types.Only(); alike && fact.Types == mir.Arrays {
		return l.runtime("PushAlike", array.bits, tagOf(t), pushed.bits)[0]
	}
	return l.runtime("HotArrayPush", words(array, pushed)...)[0]
}

// method dispatches first on the kind of a user box, and then, in the runtime, on the receiver's tag.
func (l *lowerer) method(in *mir.Instr) operand {
	args, fact := l.operands(in.Args), l.f.Fact(in.Args[0])
	receiver := args[0]
	if fact.Types == mir.Strings && len(args) == 1 && l.f.IsLength(in) { // no helper stands for this one
		return intOperand(l.runtime("StringLength", receiver.bits)[0])
	}
	if !fact.Types.Has(mir.Boxes) {
		return l.builtinMethod(in, args)
	}
	result, done := operand{l.NewVar(false), l.NewVar(false)}, l.NewLabel()
	give := func(o operand) {
		l.assign(result, o)
		l.Jump(done)
	}
	l.Block(done, func() {
		l.If(receiver.is(mir.TypeBox), func() {
			for _, version := range l.analysis.Versions(in.Signature(), fact.Sites) {
				isKind := lir.Binary(lir.OpEq, l.runtime("BoxKind", receiver.bits)[0], l.number(version.Box))
				l.If(isKind, func() { give(l.callFunction(version.Function, args)) }, nil)
			}
			if in.Name == "birth" { // with any arguments
				give(null)
			}
		}, nil)
		give(l.builtinMethod(in, args))
	})
	return result
}

var methodAliases = map[string]string{"len": "length", "size": "length", "remove": "delete"}

// methodFunc returns the runtime's function for a method with that many arguments, or nil.
func methodFunc(name string, argc int) *lir.Func {
	if alias, ok := methodAliases[name]; ok {
		name = alias
	}
	if name == "" || name[0] < 'a' || name[0] > 'z' || strings.ContainsAny(name, "0123456789") {
		return nil
	}
	return runtimeFunc("Method" + strings.ToUpper(name[:1]) + name[1:] + strconv.Itoa(argc))
}

func (l *lowerer) builtinMethod(in *mir.Instr, args []operand) operand {
	receiver, result := args[0], null
	call := func(args []operand) {
		if f := methodFunc(in.Name, len(args)-1); f != nil {
			result = pair(l.runtime(f.Name, words(args...)...))
		} else {
			l.runtime("TrapMethod", receiver.tag)
		}
	}
	if !in.ByCallee || len(args) == 1 || methodFunc(in.Name, len(args)-2) == nil {
		call(args)
		return result
	}
	// Only indexOf has a longer form that a repeated receiver can fit, as its part.
	drops := l.runtime("Repeats", words(receiver, args[1])...)[0]
	if in.Name == "indexOf" && len(args) == 3 {
		drops = lir.Binary(lir.OpAnd, drops, lir.Not(lir.Binary(lir.OpAnd, receiver.is(mir.TypeString), args[2].is(mir.TypeInt))))
	}
	merged := operand{l.NewVar(false), l.NewVar(false)}
	side := func(args []operand) func() {
		return func() {
			call(args)
			l.assign(merged, result)
		}
	}
	l.If(drops, side(append([]operand{receiver}, args[2:]...)), side(args))
	return merged
}
