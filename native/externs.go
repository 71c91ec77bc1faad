package native

import (
	"strings"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/rt"
)

// externFunc names the runtime's function for an extern that is no hot helper.
func externFunc(row *mir.Builtin) string {
	name := "Extern"
	for _, part := range strings.FieldsFunc(strings.TrimPrefix(row.Name(), "nyash."), func(c rune) bool { return c == '.' || c == '_' }) {
		name += capitalized(part)
	}
	return name
}

func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// callBuiltin calls the runtime's function for a method or an extern, whose declaration tells the type of a bare result.
func (l *lowerer) callBuiltin(name string, row *mir.Builtin, args []*lir.Expr) operand {
	results := l.runtime(name, args...)
	if len(results) == 0 {
		return null
	}
	if len(results) == 1 {
		t, _ := row.Gives.Only()
		return operand{tagOf(t), results[0]}
	}
	return pair(results)
}

func (l *lowerer) callExtern(in *mir.Instr, row *mir.Builtin, args []operand) operand {
	if len(args) < len(row.Params) {
		l.runtime("TrapExtern")
		return null
	}
	if row.Helper != nil {
		return l.callHelper(in, row.Helper, args[:len(row.Params)])
	}
	var passed []*lir.Expr
	for i, types := range row.Params {
		if !l.f.Types(in.Args[i]).Within(types) {
			l.runtime("NeedModelled", lir.Const(int64(types)), args[i].tag, l.Data.text(in.Name))
		}
		passed = send(passed, types, args[i])
	}
	name := externFunc(row)
	l.usesEnvironment = l.usesEnvironment || strings.HasPrefix(row.Name(), "env.")
	if len(passed) < runtimeFunc(name).NumParams { // it takes an argument if there is one
		passed = words(append(args, operand{lir.Const(rt.Absent), lir.Const(0)})[0])
	}
	return l.callBuiltin(name, row, passed)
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
		result = l.set(in, receiver, args[1].bits, last)
	default:
		result = l.runtime("HotMapSet", words(args...)...)[0]
	}
	if helper.Classic {
		result = lir.Const(0)
	}
	return intOperand(result)
}

// elementTag returns the tag of all elements of v, if that is an array whose elements have one type.
func (l *lowerer) elementTag(v mir.Value) (*lir.Expr, bool) {
	fact := l.f.Fact(v)
	t, alike := l.analysis.Elements(fact.Sites).Types.Only()
	return tagOf(t), alike && fact.Types == mir.Arrays
}

func (l *lowerer) push(in *mir.Instr, array, pushed operand) *lir.Expr {
	tag, alike := l.elementTag(in.Args[0])
	if alike {
		return l.runtime("PushAlike", array.bits, tag, pushed.bits)[0]
	}
	return l.runtime("HotArrayPush", words(array, pushed)...)[0]
}

func (l *lowerer) set(in *mir.Instr, array operand, index *lir.Expr, stored operand) *lir.Expr {
	tag, alike := l.elementTag(in.Args[0])
	if alike && l.tier == Fast {
		return l.runtime("SetAlike", array.bits, index, tag, stored.bits)[0]
	}
	return l.runtime("HotArraySet", array.tag, array.bits, index, stored.tag, stored.bits)[0]
}
