package gen

import (
	"strconv"

	"github.com/prepcheck/prepcheck/mir"
)

// fixed is a small function that is the same in every program that has it.
type fixed struct {
	name   string
	params int
	build  func(b *mir.Builder, params []mir.Value) mir.Value
}

var (
	identity = fixed{"Util.same", 1, func(_ *mir.Builder, p []mir.Value) mir.Value { return p[0] }}
	divide   = fixed{"Util.divide", 2, func(b *mir.Builder, p []mir.Value) mir.Value { return b.Apply(mir.Div, p...) }}
	endless  = fixed{"Util.endless", 1, func(b *mir.Builder, p []mir.Value) mir.Value { return b.Call(b.Func.Name, p[0]) }}
	poke     = fixed{"Util.poke", 3, func(b *mir.Builder, p []mir.Value) mir.Value {
		b.Effect(mir.OpMethod, "set", p...)
		return mir.NoValue
	}}
	grow = fixed{"Util.grow", 2, func(b *mir.Builder, p []mir.Value) mir.Value {
		b.Effect(mir.OpMethod, "push", p...)
		return p[1]
	}}
	say = fixed{"Util.say", 1, func(b *mir.Builder, p []mir.Value) mir.Value {
		b.Print(p[0])
		return p[0]
	}}
	// pair shows both of its parameters, of which a call may leave one out.
	pair = fixed{"Util.pair", 2, func(b *mir.Builder, p []mir.Value) mir.Value {
		b.Print(p[1])
		return p[0]
	}}
	fresh = fixed{"Util.fresh", 0, func(b *mir.Builder, _ []mir.Value) mir.Value { return b.NewBox(mir.ArrayBox) }}
)

// define adds a fixed function under a name, unless the module has it already.
func (p *program) define(name string, x fixed) {
	if p.made[name] {
		return
	}
	if p.made == nil {
		p.made = map[string]bool{}
	}
	b := mir.NewFunction(name, x.params)
	b.Ret(x.build(b, b.Func.Params))
	p.made[name], p.module.Functions = true, append(p.module.Functions, b.Func)
}

func (p *program) need(x fixed) string {
	name := x.name + "/" + strconv.Itoa(x.params)
	p.define(name, x)
	return name
}

func (f *function) callFixed(x fixed, args ...mir.Value) mir.Value {
	return f.call(f.relayed(f.need(x), x.params), args...)
}

// relayed often returns a second function that only calls the named one, and has no effect of its own.
func (p *program) relayed(name string, params int) string {
	if !p.chance(35) {
		return name
	}
	p.define("Via."+name, fixed{params: params, build: func(b *mir.Builder, args []mir.Value) mir.Value { return b.Call(name, args...) }})
	return "Via." + name
}

// call calls a function by its name, or now and then through a value that holds the name.
func (f *function) call(name string, args ...mir.Value) mir.Value {
	if f.has(CallValues) && f.chance(10) {
		return f.Define(mir.OpCallValue, "", append([]mir.Value{f.use(f.str(name))}, args...)...).Dst
	}
	return f.Call(name, args...)
}

// helper is a random function. It returns an int.
type helper struct {
	name   string
	params []kind
}

func (f *function) canCall() bool { return f.weight <= 12 && (f.isMain || len(f.helpers) > 0) }

// callHelper calls a random function, often twice: with other constants, or with one collection for two parameters.
func (f *function) callHelper() {
	if f.isMain && (len(f.helpers) == 0 || f.chance(40)) {
		f.newHelper()
	}
	h := f.helpers[max(len(f.helpers)-1-f.Intn(3), 0)]
	if !f.isMain {
		h = f.helpers[0] // which calls no other, so the cost stays small
	}
	for range 1 + f.Intn(2) {
		args := make([]mir.Value, len(h.params))
		for i, k := range h.params {
			if k == aTable {
				k = oneOf(f, intArray, f.tableKind())
			}
			args[i] = f.any(k)
			if k <= aScalar && f.chance(50) {
				args[i] = f.fresh(k)
			}
		}
		result := f.call(h.name, args...)
		if f.chance(80) {
			f.observeInt(result)
		} else {
			f.dropResult()
		}
	}
}

func (p *program) newHelper() {
	h := &helper{}
	for range 1 + p.Intn(3) {
		k := oneOf(p, anInt, intArray, intArray, intMap, aTable, aString, aScalar)
		if !p.has(kindNeeds[k]) {
			k = anInt
		}
		h.params = append(h.params, k)
	}
	h.name = mir.MethodFunction("Work", "step"+strconv.Itoa(len(p.helpers)), len(h.params))
	f := p.newFunction(h.name, h.params, 20)
	f.maxWeight = 4
	useParams := func(mir.Value) {
		for i, k := range h.params {
			v := f.use(f.vars[1+i].value)
			if k >= intArray {
				f.access(k, v)
			} else {
				f.observe(k, v)
			}
		}
		if f.chance(40) && f.has(Jumps) && len(f.loops) > 0 {
			f.jumpStatement()
		} else if f.chance(50) {
			f.statement()
		}
	}
	if f.chance(60) {
		f.repeat(shape{trips: f.trips(3)}, useParams)
	} else {
		f.scoped(func() { useParams(mir.NoValue) })
	}
	f.Ret(f.vars[sum].value)
	p.helpers = append(p.helpers, h)
}

// oddCalls makes the calls that a careless inliner or purity analysis gets wrong.
func (f *function) oddCalls() {
	a := f.intLeaf()
	switch f.Intn(6) {
	case 0:
		f.Print(f.callFixed(pair, a)) // a missing argument is null
		f.Print(f.callFixed(pair, f.changing(), a))
	case 1:
		f.Print(f.callFixed(pair, a, f.changing(), f.intLeaf()))
	case 2:
		for range 1 + f.Intn(2) {
			f.callFixed(say, a)
			f.dropResult()
		}
	case 3:
		if f.has(Arrays) {
			first, second := f.callFixed(fresh), f.callFixed(fresh)
			f.do("push", first, a)
			f.Print(second)
		}
	case 4:
		if !f.has(CallValues) {
			f.observeInt(f.callFixed(say, a))
			return
		}
		name := f.either(f.str(f.need(say)), f.str(f.need(identity)))
		f.observeInt(f.Define(mir.OpCallValue, "", name, a).Dst)
	default:
		f.Print(f.callFixed(identity, f.fresh(aScalar)))
		f.Print(f.callFixed(identity, f.fresh(aScalar)))
	}
}

// mixedReturns calls a function whose ways out nearly agree: on a constant, on a parameter, or on a type.
func (f *function) mixedReturns() {
	usual, other := f.twinValues()
	name := f.apart(1, func(g *function, params []mir.Value) mir.Value {
		results := []mir.Value{g.Const(usual), oneOf(g, mir.NoValue, mir.NoValue, params[0], g.Const(other))}
		if g.has(Arrays|Maps) && g.chance(20) {
			results[0] = oneOf(g, params[0], g.NewBox(mir.ArrayBox))
		}
		shuffle(g, results)
		g.leaveIf(params[0], func() { g.Ret(results[0]) })
		return results[1]
	})
	for _, n := range []int64{2, 0} {
		f.reveal(f.call(name, f.Int(n)))
	}
}

// recursion calls a function that counts down, and passes its other parameters on in another order.
func (f *function) recursion() {
	k := oneOf(f, anInt, intArray, aTable)
	if !f.has(kindNeeds[k]) {
		k = anInt
	}
	name := mir.MethodFunction("Work", "descend"+strconv.Itoa(len(f.module.Functions)), 3)
	g := f.newFunction(name, []kind{anInt, k, k}, 0)
	g.maxWeight, g.vars[1].frozen = 1, true
	n, a, b := g.Func.Params[0], g.Func.Params[1], g.Func.Params[2]
	g.leaveIf(g.with(mir.Le, n, 0), func() { g.Ret(g.changing()) })
	g.access(k, a)
	result := g.Call(name, g.with(mir.Sub, n, 1), b, a)
	if g.chance(60) { // or it is a tail call
		g.access(k, b)
		result = g.Apply(mir.Add, g.Apply(mir.Mul, result, n), g.vars[sum].value)
	}
	g.Ret(result)

	first, second := k, k
	if k == aTable {
		first, second = intArray, f.tableKind()
	}
	f.observeInt(f.call(name, f.Int(f.between(1, 4)), f.any(first), f.any(second)))
}
