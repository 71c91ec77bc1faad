package gen

import "github.com/prepcheck/prepcheck/mir"

// The kernels are small versions of the benchmarks' loop nests, with the
// variations that make reordering them, or checking their indexes early, wrong.

func (f *function) canRunKernel() bool {
	return f.weight == 1 && f.isMain && len(f.loops)+2 <= f.options.Depth
}

func (f *function) each(n int64, body func(i mir.Value)) {
	f.repeat(shape{trips: n, plain: true}, body)
}

// filled makes arrays of n ints, in one loop.
func (f *function) filled(n int64, count int) []mir.Value {
	arrays := make([]mir.Value, count)
	for i := range arrays {
		arrays[i] = f.NewBox(mir.ArrayBox)
	}
	f.each(n, func(i mir.Value) {
		for k, array := range arrays {
			f.do("push", f.use(array), f.with(mir.Mod, f.with(mir.Add, i, int64(k+1)), f.between(5, 11)))
		}
	})
	return arrays
}

func (f *function) cell(row mir.Value, width int64, column mir.Value) mir.Value {
	return f.Apply(mir.Add, f.with(mir.Mul, f.use(row), width), f.use(column))
}

func (f *function) matmul() {
	rows, inner, columns := f.between(1, 2), f.between(2, 3), oneOf[int64](f, 2, 3, 8, 9, 10)
	arrays := f.filled(3*columns+1, 2+f.Intn(2))
	a, b, c := arrays[0], arrays[1], arrays[len(arrays)-1] // with two arrays, the result overwrites an operand
	inPlace, shift := f.chance(30), oneOf[int64](f, 0, 0, 1)
	checksum, appends := f.declare(anInt, f.Int(0)), f.chance(35)
	var carried []int
	if appends {
		carried = append(carried, checksum)
	}
	row := func(i mir.Value) {
		f.repeat(shape{trips: columns, plain: true, carry: carried}, func(j mir.Value) {
			total, at := f.declare(anInt, f.Int(0)), f.cell(i, columns, j)
			if shift != 0 {
				at = f.with(mir.Add, at, shift) // into the next column, which has not been read yet
			}
			f.repeat(shape{trips: inner, plain: true, carry: []int{total}}, func(k mir.Value) {
				product := f.Apply(mir.Mul, f.Method("get", f.use(a), f.cell(i, inner, k)), f.Method("get", f.use(b), f.cell(k, columns, j)))
				if inPlace {
					f.do("set", c, at, f.Apply(mir.Add, f.Method("get", c, at), product))
				} else {
					f.vars[total].value = f.Apply(mir.Add, f.vars[total].value, product)
				}
			})
			switch {
			case appends:
				f.do("push", f.use(c), f.vars[total].value)
				f.vars[checksum].value = f.Apply(mir.Sub, f.vars[total].value, f.vars[checksum].value)
			case !inPlace:
				f.do("set", f.use(c), at, f.vars[total].value)
			}
			f.vars = f.vars[:total]
		})
	}
	f.quietly(func() {
		if len(f.loops)+3 <= f.options.Depth {
			f.repeat(shape{trips: rows, plain: true, carry: carried}, row)
		} else {
			row(f.Int(0))
		}
	})
	f.Print(c)
}

// quietly builds loops that carry nothing but their counters and print nothing, as a tuned kernel does.
func (f *function) quietly(build func()) {
	f.quiet, f.quietFrom = f.chance(70), len(f.loops)
	build()
	f.quiet = false
}

// linidx walks a grid by a linear index. Each cell may depend on one before it, or on one after.
func (f *function) linidx() {
	rows, columns := f.between(2, 3), f.between(2, 4)
	size, offset := rows*columns, oneOf[int64](f, 0, 0, 1, columns, columns-1)
	fallsShort := f.has(Edges) && f.chance(20)
	if !fallsShort {
		size += offset
	}
	grid, byColumn := f.filled(size, 1)[0], f.chance(30)
	visit := func(i, j mir.Value) {
		at := f.cell(i, columns, j)
		other := f.with(mir.Add, at, offset)
		if !fallsShort && f.chance(50) {
			at, other = other, at
		}
		v := f.Method("get", f.use(grid), other)
		if fallsShort {
			f.do("set", grid, at, v)
			return
		}
		f.observeInt(v)
		f.do("set", f.use(grid), at, f.with(mir.Mod, f.Apply(mir.Add, v, f.vars[sum].value), 17))
	}
	if byColumn {
		f.each(columns, func(j mir.Value) { f.each(rows, func(i mir.Value) { visit(i, j) }) })
	} else {
		f.each(rows, func(i mir.Value) { f.each(columns, func(j mir.Value) { visit(i, j) }) })
	}
	f.Print(grid)
}

// mapKernel is maplin, on int keys that are dense or not; or arraymap, on keys made of text.
func (f *function) mapKernel() {
	lanes, stride := f.between(2, 4), oneOf[int64](f, 1, 1, 3, -1, 37, 1<<33)
	counters, table := f.filled(lanes, 1)[0], f.NewBox(mir.MapBox)
	textKeys, deletes := f.has(Strings) && f.chance(50), f.chance(30)
	prefix := oneOf(f, "k", "", "a long key ")
	keyOf := func(n mir.Value) mir.Value {
		n = f.with(mir.Mul, n, stride)
		if textKeys {
			return f.Apply(mir.Add, f.str(prefix), n)
		}
		return n
	}
	f.each(f.between(4, 12), func(i mir.Value) {
		lane := f.with(mir.Mod, f.use(i), lanes)
		v := f.Method("get", f.use(counters), lane)
		f.do("set", f.use(counters), lane, f.with(mir.Add, v, 1))
		f.each(2, func(r mir.Value) {
			key := keyOf(f.Apply(mir.Add, oneOf(f, i, i, lane), r))
			f.do("set", f.use(table), key, v)
			f.observeInt(f.Method("get", f.use(table), key))
		})
		if deletes {
			f.do("delete", table, keyOf(f.with(mir.Div, i, 2)))
		}
	})
	f.observe(intMap, table)
}

// congruential steps a value round a modulus, as a random-number generator does. It may go negative, or wrap.
func (f *function) congruential() {
	x := f.declare(anInt, f.Int(f.between(-1, 9)))
	modulus := oneOf[int64](f, 7, 97, 1<<31, 1_000_000_007, 1<<40)
	f.repeat(shape{trips: f.trips(9), carry: []int{x}}, func(i mir.Value) {
		stepped := f.with(mir.Add, f.with(mir.Mul, f.vars[x].value, oneOf[int64](f, 1, 5, 1103515245)), oneOf[int64](f, 3, 12345, -4))
		f.vars[x].value = f.with(mir.Mod, stepped, modulus)
		f.observeInt(f.with(oneOf(f, mir.Div, mir.Mod), oneOf(f, f.vars[x].value, f.vars[x].value, i), oneOf[int64](f, 3, 4, 7, 50000, 1<<31-1)))
	})
}

// neighbours builds two loops over one range, the second of which needs what the first leaves in a later element.
func (f *function) neighbours() {
	n := f.between(2, 4)
	array := f.filled(n+1, 1)[0]
	f.each(n, func(i mir.Value) { f.do("set", array, i, f.changing()) })
	f.each(n, func(i mir.Value) { f.observeInt(f.Method("get", array, f.with(mir.Add, i, 1))) })
}
