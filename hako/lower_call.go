package hako

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/prepcheck/prepcheck/mir"
)

// staticName returns what e names if it is no value, but a static box, an enum, a table or the like. Else it is "".
func (l *lowering) staticName(e Expr) string {
	switch e := e.(type) {
	case *Me:
		if l.box != nil && l.box.Kind == StaticBox {
			return l.box.Name
		}
	case *Name:
		_, isVariable := l.lookUp(e.Name)
		if !isVariable || l.isOwnAlias(e.Name) {
			return cmp.Or(l.aliases[e.Name], e.Name)
		}
	case *FieldOf:
		if l.staticName(e.Owner) == "env" { // as in env.console.log
			return "env." + e.Name
		}
	}
	return ""
}

// isOwnAlias reports whether this file says `using … as name`. Before a dot, no variable hides that.
func (l *lowering) isOwnAlias(name string) bool {
	return l.aliases[name] != "" && slices.ContainsFunc(l.file.Usings, func(u *Using) bool { return u.Alias == name })
}

func (l *lowering) methodCall(e *MethodCall) mir.Value {
	owner := l.staticName(e.Receiver)
	if owner != "" {
		return l.staticCall(owner, e)
	}
	receiver := l.expr(e.Receiver)
	return l.unlessNull(e.Optional, e.Receiver, receiver, func(receiver mir.Value) mir.Value {
		if (e.Name == "is" || e.Name == "as") && len(e.Args) == 1 && isString(e.Args[0]) {
			return l.typeOperation(e.Name == "is", receiver, e.Args[0])
		}
		return l.callMethod(receiver, e.Name, l.arguments(e.Args, l.byMethod[e.Name]...)...)
	})
}

func isString(e Expr) bool {
	literal, isLiteral := e.(*Literal)
	return isLiteral && literal.Value.Type == mir.TypeString
}

func (l *lowering) staticCall(owner string, e *MethodCall) mir.Value {
	name := mir.MethodFunction(owner, e.Name, len(e.Args))
	f := l.functions[name]
	switch {
	case f != nil && f.hasReceiver():
		l.fail("%s is not static: call %s on a value that new has made", owner, e.Name)
	case f != nil && e.Name == mir.Factory:
		return l.callFactory(f, l.exprs(e.Args))
	case f != nil:
		return l.callFunction(f, l.arguments(e.Args, f)...)
	case l.enums[owner] != nil:
		l.fail("a variant is written %s::%s", owner, e.Name)
	case l.brands[owner] && e.Name == "unwrap" && len(e.Args) == 1:
		return l.expr(e.Args[0])
	case mir.ExternNamed(name) != nil:
		return l.callExtern(owner+"."+e.Name, l.exprs(e.Args)...)
	}
	// Hakorune may have it, in its runtime or a plugin. A run that gets here is unsupported.
	return l.define(mir.OpCall, name, l.exprs(e.Args)...).Dst
}

// callFactory spells `Box.new(…)` as Hakorune's self-hosted compiler does, the only one that reads it.
func (l *lowering) callFactory(f *function, args []mir.Value) mir.Value {
	l.need(f)
	box := l.constant(mir.String(f.box.Name))
	in := l.define(mir.OpCall, f.name, args...)
	in.SpellAsFactory(box)
	return in.Dst
}

func (l *lowering) call(e *Call) mir.Value {
	argc := len(e.Args)
	_, isVariable := l.lookUp(e.Name)
	f := l.bareCallee(e)
	switch {
	case e.Extern:
		l.needNamed(e.Name, argc)
		return l.callExtern(e.Name, l.exprs(e.Args)...)
	case l.brands[e.Name] && argc == 1:
		return l.expr(e.Args[0])
	case (e.Name == "isType" || e.Name == "asType") && argc == 2 && isString(e.Args[1]):
		return l.typeOperation(e.Name == "isType", l.expr(e.Args[0]), e.Args[1])
	case e.Name == "str" && argc == 1:
		return l.callMethod(l.expr(e.Args[0]), "toString")
	case isVariable:
		l.fail("calling a value is not supported")
	case f != nil:
		return l.callFunction(f, l.arguments(e.Args, f)...)
	case mir.ExternNamed(e.Name) == nil:
		l.fail("there is no function %s with %d parameters, or it is not supported", e.Name, argc)
	}
	return l.callExtern(e.Name, l.exprs(e.Args)...)
}

// needNamed asks for the function that an externcall may name, with or without its count of parameters.
func (l *lowering) needNamed(name string, argc int) {
	f := cmp.Or(l.functions[name], l.functions[name+"/"+strconv.Itoa(argc)])
	if f != nil {
		l.need(f)
	}
}

// bareCallee finds `f(…)`: a function, a method of this static box, or that of the only static box to have one.
func (l *lowering) bareCallee(e *Call) *function {
	var others []*function
	for _, f := range l.byMethod[e.Name] {
		if f.hasReceiver() || len(f.Params) != len(e.Args) {
			continue
		}
		if f.box == nil || f.box == l.box {
			return f
		}
		others = append(others, f)
	}
	if len(others) == 1 {
		return others[0]
	}
	return nil
}

func (l *lowering) newBox(e *New) mir.Value {
	box := l.boxes[e.Box]
	switch {
	case box == nil && !mir.IsHakoruneBox(e.Box):
		l.fail("there is no box %s", e.Box)
	case box == nil:
		return l.define(mir.OpNewBox, e.Box, l.exprs(e.Args)...).Dst
	case box.Kind == Record:
		return l.recordInOrder(box, e.Args)
	}
	return l.construct(box, l.exprs(e.Args))
}

// construct makes a user box, gives its fields their first values, and calls the birth that takes that many arguments, if it has one.
func (l *lowering) construct(box *Box, args []mir.Value) mir.Value {
	made := l.allocate(box)
	initializer := l.functions[functionName(box, fieldInitializer, 0)]
	if initializer != nil {
		l.callFunction(initializer, made)
	}
	birth := l.functions[functionName(box, "birth", len(args))]
	switch {
	case birth != nil:
		l.callFunction(birth, slices.Insert(args, 0, made)...)
	case box.method("birth") == nil && (box.method("pack") != nil || box.method("init") != nil):
		l.fail("a pack or init constructor is not supported; rename that of %s to birth", box.Name)
	}
	return made
}

func (l *lowering) allocate(box *Box) mir.Value {
	made := l.define(mir.OpNewBox, box.Name).Dst
	l.knownBoxes[made] = box
	return made
}
