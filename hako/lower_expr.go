package hako

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

var unaryOperators = map[string]mir.Operator{"-": mir.Neg, "!": mir.Not, "~": mir.BitNot}

// expr lowers an expression, and returns its value.
func (l *lowering) expr(expr Expr) mir.Value {
	defer l.moveTo(l.moveTo(expr.Position()))
	switch e := expr.(type) {
	case *Literal:
		value := l.constant(e.Value)
		l.types[value] = e.Type
		return value
	case *Name:
		return l.variables[l.slotOf(e.Name)].value
	case *Me:
		if !l.hasReceiver() {
			l.fail("me is a value only in a box that is not static")
		}
		return l.me
	case *Block:
		value := l.block(e)
		if value == mir.NoValue {
			return l.null()
		}
		return value
	case *Assign:
		return l.assign(e)
	case *Unary:
		return l.apply(unaryOperators[e.Op], l.expr(e.Operand))
	case *Binary:
		return l.binary(e)
	case *Ternary:
		return l.either(l.whether(e.Cond), l.later(e.Then), l.later(e.Else))
	case *Call:
		return l.call(e)
	case *MethodCall:
		return l.methodCall(e)
	case *FieldOf:
		owner := l.fieldOwner(e)
		return l.unlessNull(e.Optional, owner, func() mir.Value { return l.readField(owner, e.Name) })
	case *Index:
		return l.index(e)
	case *New:
		return l.newBox(e)
	case *Array:
		return l.array(e.Items)
	case *Map:
		return l.mapOf(e.Entries)
	case *NewRecord:
		return l.newRecord(e)
	case *With:
		return l.with(e)
	case *NewVariant:
		return l.newVariant(e)
	case *Check:
		return l.check(e)
	case *Match:
		return l.match(e)
	}
	l.fail("%T is no expression", expr)
	return mir.NoValue
}

// later puts off lowering e until its arm is reached.
func (l *lowering) later(e Expr) func() mir.Value { return func() mir.Value { return l.expr(e) } }

func (l *lowering) exprs(list []Expr) []mir.Value {
	var values []mir.Value
	for _, e := range list {
		values = append(values, l.expr(e))
	}
	return values
}

func (l *lowering) binary(e *Binary) mir.Value {
	if e.Op == "&&" || e.Op == "||" {
		return l.either(l.whether(e), l.later(&Literal{Pos: e.Pos, Value: mir.Bool(true)}), l.later(&Literal{Pos: e.Pos, Value: mir.Bool(false)}))
	}
	left := l.expr(e.Left)
	if e.Op == "??" {
		return l.either(l.whetherNull(left), l.later(e.Right), func() mir.Value { return left })
	}
	right := l.expr(e.Right)
	operator := mir.OperatorNamed(e.Op)
	typ := l.commonType([]mir.Value{left, right})
	if operator == mir.Shr {
		typ = l.types[left]
	}
	if !isChecked(operator, typ) {
		return l.apply(operator, left, right)
	}
	in := l.define(mir.OpChecked, typ, left, right)
	in.Operator = operator
	l.types[in.Dst] = typ
	return in.Dst
}

// isChecked reports whether the operator traps, on that type, where it would else wrap.
func isChecked(operator mir.Operator, typ string) bool {
	exact, isExact := mir.IntTypeNamed(typ)
	if operator == mir.Shr {
		return isExact && !exact.Signed
	}
	return isExact && (operator == mir.Add || operator == mir.Sub || operator == mir.Mul)
}

// commonType returns the declared type that all the values have, or "".
func (l *lowering) commonType(values []mir.Value) string {
	typ := l.types[values[0]]
	if slices.ContainsFunc(values, func(v mir.Value) bool { return l.types[v] != typ }) {
		return ""
	}
	return typ
}

// unlessNull lowers what follows a dot. After `?.`, a null owner skips it.
func (l *lowering) unlessNull(optional bool, owner mir.Value, access func() mir.Value) mir.Value {
	if !optional {
		return access()
	}
	return l.either(l.whetherNull(owner), l.null, access)
}

func (l *lowering) fieldOwner(e *FieldOf) mir.Value {
	name := l.staticName(e.Owner)
	switch {
	case l.enums[name] != nil:
		l.fail("a variant is written %s::%s", name, e.Name)
	case l.boxes[name] != nil:
		l.fail("a field of a static box is not supported")
	}
	return l.expr(e.Owner)
}

// readField calls the getter on a box that has one, and else reads the stored field.
func (l *lowering) readField(owner mir.Value, name string) mir.Value {
	getters := l.byMethod[getterPrefix+name]
	if getters == nil {
		value := l.define(mir.OpFieldGet, name, owner).Dst
		l.types[value] = l.boxes[l.types[owner]].fieldType(name)
		return value
	}
	c := l.newChoice()
	for _, getter := range getters {
		next := l.newLabel()
		l.goOnIf(l.hasType(owner, getter.box.Name), next)
		l.give(c, l.callFunction(getter, owner))
		l.place(next)
	}
	l.give(c, l.define(mir.OpFieldGet, name, owner).Dst)
	return l.chosen(c)
}

func (l *lowering) index(e *Index) mir.Value {
	table := l.staticName(e.Owner)
	if l.tables[table] {
		return l.define(mir.OpStaticLoad, table, l.expr(e.Key)).Dst
	}
	owner := l.expr(e.Owner)
	return l.callMethod(owner, "get", l.expr(e.Key))
}

func (l *lowering) array(items []Expr) mir.Value {
	array := l.define(mir.OpNewBox, mir.ArrayBox).Dst
	for _, item := range items {
		l.callMethod(array, "push", l.expr(item))
	}
	return array
}

func (l *lowering) mapOf(entries []Entry) mir.Value {
	made := l.define(mir.OpNewBox, mir.MapBox).Dst
	for _, entry := range entries {
		key := l.constant(mir.String(entry.Key))
		l.callMethod(made, "set", key, l.expr(entry.Value))
	}
	return made
}

func (l *lowering) check(e *Check) mir.Value {
	zero := l.constant(mir.Int(0))
	result := l.constant(mir.Int(1))
	for _, entry := range e.Entries {
		fails := l.apply(mir.Not, l.expr(entry.Value))
		result = l.define(mir.OpSelect, "", fails, zero, result).Dst
	}
	return result
}
