package gen

import "github.com/prepcheck/prepcheck/mir"

// observe makes a value of a known kind reach the output.
func (f *function) observe(k kind, v mir.Value) {
	switch k {
	case anInt:
		f.observeInt(v)
	case aScalar, aFloat:
		f.reveal(v)
	case intMap, anyMap:
		if f.chance(50) {
			f.Print(f.Method("keys", v))
		}
		f.Print(f.Method("values", v))
	case aBox:
		f.Print(f.field(v, "items"))
	case aTable:
		f.observeInt(f.Method(f.on(k, "get"), v, f.coreIndex()))
	default:
		f.Print(v)
	}
}

// observeInt prints an int, or folds it into the sum. A loop without prints invites bolder rewrites.
func (f *function) observeInt(v mir.Value) {
	if f.chance(f.printRate) {
		f.Print(v)
		return
	}
	total := f.vars[sum].value
	if f.chance(60) {
		total = f.with(mir.Mul, total, oneOf[int64](f, 31, 3, 7, 1000003))
	}
	f.vars[sum].value = f.Apply(mir.Add, total, v)
}

// reveal prints a scalar, and often its type too: 1, 1.0 and "1" all print alike.
func (f *function) reveal(v mir.Value) {
	f.Print(v)
	if f.chance(25) {
		f.revealType(v)
	}
}

func (f *function) revealType(v mir.Value) {
	if f.has(TypeOps) && f.chance(60) {
		f.Print(f.Define(mir.OpTypeCheck, oneOf(f, "Integer", "String", "Float", "IntegerBox", "Bool", "Void", "StringBox"), v).Dst)
		return
	}
	f.Print(f.Apply(oneOf(f, mir.Eq, mir.Ne), v, f.Const(oneOf(f, mir.Int(0), mir.Int(1), mir.Const{}, mir.Bool(true), mir.Bool(false)))))
}

// observeFrom observes the variables from that position on.
func (f *function) observeFrom(first int) {
	for at := len(f.vars) - 1; at >= first; at-- {
		switch v := f.vars[at]; {
		case at == sum:
			f.Print(v.value)
		case v.limit == 0:
			f.observe(v.kind, v.value)
		}
	}
}

// result is what the entry function returns.
func (f *function) result() mir.Value {
	switch f.Intn(8) {
	case 0:
		return f.Int(0)
	case 1:
		return f.vars[f.Intn(len(f.vars))].value
	case 2:
		return oneOf(f, mir.NoValue, f.condition())
	default:
		return f.vars[sum].value
	}
}
