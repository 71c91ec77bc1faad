package hako

import "github.com/prepcheck/prepcheck/mir"

var unaryOperators = map[string]mir.Operator{"-": mir.Neg, "!": mir.Not, "~": mir.BitNot}

// expr lowers an expression, and returns its value.
func (l *lowering) expr(expr Expr) mir.Value {
	defer l.moveTo(l.moveTo(expr.Position()))
	return l.noRecord(l.exprOrRecord(expr))
}

// exprOrRecord is expr, for the few places where a record may stand.
func (l *lowering) exprOrRecord(expr Expr) mir.Value {
	defer l.moveTo(l.moveTo(expr.Position()))
	switch e := expr.(type) {
	case *Literal:
		return l.constant(e.Value)
	case *Name:
		return l.variables[l.slotOf(e.Name)].value
	case *Me:
		if !l.hasReceiver() {
			l.fail("me is a value only in a box that is not static")
		}
		return l.me
	case *Block:
		return l.blockExpression(e)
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
		return l.unlessNull(e.Optional, e.Owner, owner, func(owner mir.Value) mir.Value { return l.readField(owner, e.Name) })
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
		return l.match(e, l.expr)
	}
	l.fail("%T is no expression", expr)
	return mir.NoValue
}

func (l *lowering) blockExpression(block *Block) mir.Value {
	loop, inValue := l.loop, l.inValue
	l.loop, l.inValue = nil, true
	value := l.blockValue(block)
	l.loop, l.inValue = loop, inValue
	return value
}

func (l *lowering) blockValue(block *Block) mir.Value {
	value := l.block(block)
	if value == mir.NoValue {
		return l.null()
	}
	return value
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
		return l.either(l.whetherNull(left), l.later(e.Right), func() mir.Value { return l.again(e.Left, left) })
	}
	return l.apply(mir.OperatorNamed(e.Op), left, l.expr(e.Right))
}

// again evaluates the left side of `??` or `?.` once more, as Hakorune writes it out twice.
// Where that could change nothing, it keeps the first value.
func (l *lowering) again(e Expr, first mir.Value) mir.Value {
	if l.onlyReads(e) {
		return first
	}
	return l.expr(e)
}

func (l *lowering) onlyReads(e Expr) bool {
	switch e := e.(type) {
	case *Literal, *Name, *Me:
		return true
	case *FieldOf:
		return l.byMethod[getterPrefix+e.Name] == nil && l.onlyReads(e.Owner)
	case *Binary:
		return l.onlyReads(e.Left) && l.onlyReads(e.Right)
	}
	return false
}

// unlessNull lowers what follows a dot, after e has given the owner. After `?.`, a null owner skips it.
func (l *lowering) unlessNull(optional bool, e Expr, owner mir.Value, access func(owner mir.Value) mir.Value) mir.Value {
	if !optional {
		return access(owner)
	}
	return l.either(l.whetherNull(owner), l.null, func() mir.Value { return access(l.again(e, owner)) })
}

func (l *lowering) fieldOwner(e *FieldOf) mir.Value {
	name := l.staticName(e.Owner)
	switch {
	case l.enums[name] != nil:
		l.fail("a variant is written %s::%s", name, e.Name)
	case l.boxes[name] != nil:
		l.fail("a field of a static box is not supported")
	}
	return l.exprOrRecord(e.Owner)
}

// readField calls the getter on a box that has one, and else reads the stored field.
func (l *lowering) readField(owner mir.Value, name string) mir.Value {
	if l.records[owner] != nil {
		return l.readRecord(owner, name)
	}
	getters := l.byMethod[getterPrefix+name]
	if getters == nil {
		value := l.define(mir.OpFieldGet, name, owner).Dst
		l.noteType(value, l.knownBoxes[owner].fieldType(name))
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
		holds := l.expr(entry.Value)
		result = l.define(mir.OpSelect, "", holds, result, zero).Dst
	}
	return result
}
