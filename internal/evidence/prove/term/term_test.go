package term

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/prepcheck/prepcheck/mir"
)

var edges = []int64{0, 1, -1, 2, 3, 63, 64, 1 << 31, -1 << 40, math.MaxInt64, math.MaxInt64 - 1, math.MinInt64, math.MinInt64 + 1}

// sample builds random terms and conditions, and works out beside them what they are for one choice of the variables.
type sample struct {
	*Builder
	*rand.Rand
	ints  []valued
	conds []judged
}

type valued struct {
	*Term
	is int64
}

type judged struct {
	Cond
	holds bool
}

func newSample(seed uint64) *sample {
	s := &sample{Builder: NewBuilder(math.MaxInt64), Rand: rand.New(rand.NewPCG(seed, 0))}
	s.Coarse = seed%4 == 0
	for range 3 {
		n := s.edge()
		within := Range{n, n}.Hull(Range{min(n, s.edge()), max(n, s.edge())})
		s.ints = append(s.ints, valued{s.Variable(mir.Ints, 0, within), n})
	}
	for range 2 {
		n := s.edge()
		s.ints = append(s.ints, valued{s.Builder.Int(n), n})
	}
	for range 8 {
		s.conds = append(s.conds, s.newCond())
		s.ints = append(s.ints, s.newInt())
	}
	return s
}

func (s *sample) edge() int64      { return edges[s.IntN(len(edges))] }
func (s *sample) someInt() valued  { return s.ints[s.IntN(len(s.ints))] }
func (s *sample) someCond() judged { return s.conds[s.IntN(len(s.conds))] }

func (s *sample) newInt() valued {
	x, y := s.someInt(), s.someInt()
	switch s.IntN(8) {
	case 0, 1:
		return valued{s.Add(x.Term, y.Term), x.is + y.is}
	case 2:
		return valued{s.Sub(x.Term, y.Term), x.is - y.is}
	case 3:
		return valued{s.Mul(x.Term, y.Term), x.is * y.is}
	case 4:
		return valued{s.ShiftLeft(x.Term, y.Term), x.is << (y.is & 63)}
	case 5:
		c := s.someCond()
		chosen := valued{s.Choose(c.Cond, x.Term, y.Term), y.is}
		if c.holds {
			chosen.is = x.is
		}
		return chosen
	}
	funcs := []*Func{Quotient, Remainder, BitAnd, BitOr, BitXor, ShiftedRight, greater}
	f := funcs[s.IntN(len(funcs))]
	return valued{s.Apply(f, x.Term, y.Term), f.Eval([]mir.Const{mir.Int(x.is), mir.Int(y.is)}).Bits}
}

func (s *sample) newCond() judged {
	x, y := s.someInt(), s.someInt()
	switch {
	case len(s.conds) > 1 && s.IntN(4) == 0:
		a, b := s.someCond(), s.someCond()
		return judged{s.Brief(s.Or(a.Cond, b.Not())), a.holds || !b.holds}
	case s.IntN(4) == 0:
		return judged{s.Same(x.Term, y.Term), x.is == y.is}
	}
	return judged{s.Less(x.Term, y.Term), x.is < y.is}
}

// Whatever is decided under a path that one choice of the variables takes must be true of that choice.
func TestNothingFalseIsDecided(t *testing.T) {
	refuted := 0
	for seed := range uint64(3000) {
		s := newSample(seed)
		path := True
		for _, c := range s.conds {
			taken := c.Cond ^ Truth(c.holds)
			if s.Impossible(s.And(path, taken.Not())) {
				refuted++
			}
			path = s.And(path, taken)
			if s.Impossible(path) {
				t.Fatalf("seed %d: a path that is taken is called impossible", seed)
			}
		}
		for _, x := range s.ints {
			r, y := s.RangeWhere(path, x.Term), s.someInt()
			if x.is < r.Min || x.is > r.Max {
				t.Fatalf("seed %d: %d is outside its range %v", seed, x.is, r)
			}
			if x.is != y.is && s.Equal(path, x.Term, y.Term) {
				t.Fatalf("seed %d: %d is called equal to %d", seed, x.is, y.is)
			}
		}
	}
	if refuted == 0 {
		t.Error("nothing at all was decided")
	}
}

func TestOrderIsTransitiveButSumsWrap(t *testing.T) {
	b := NewBuilder(math.MaxInt64)
	x, y, z := b.Variable(mir.Ints, 0, AnyInt), b.Variable(mir.Ints, 0, AnyInt), b.Variable(mir.Ints, 0, AnyInt)
	if !b.Impossible(b.And(b.Less(x, y), b.Less(y, z), b.Less(z, x))) {
		t.Error("x < y < z < x is possible")
	}
	wraps := b.Less(b.Add(x, b.Int(1)), x)
	if b.Impossible(wraps) {
		t.Error("x+1 < x is impossible")
	}
	if !b.Impossible(b.And(b.Less(x, y), wraps)) {
		t.Error("x+1 < x is possible though x < y")
	}
}

// unknownContents knows nothing of the heap.
type unknownContents struct{}

func (unknownContents) Elements(Sites) (mir.TypeSet, Sites)      { return Values, AnySite }
func (unknownContents) Field(Sites, string) (mir.TypeSet, Sites) { return Values, AnySite }
func (unknownContents) Shrinks(Sites) bool                       { return true }

func TestLoadsSeeStoresThroughAliases(t *testing.T) {
	b := NewBuilder(math.MaxInt64)
	memory := b.Havoc(Fields, nil, AnySite)
	first, second := b.Variable(mir.Boxes, AnySite, AnyInt), b.Variable(mir.Boxes, AnySite, AnyInt)
	fresh := b.Object(mir.TypeBox, "Point", AnySite)
	key, one := b.String("x"), b.Int(1)
	stored := b.Store(memory, first, key, one)
	load := func(memory, object *Term) *Term { return b.Load(unknownContents{}, Fields, memory, object, key) }
	for name, test := range map[string]struct {
		where Cond
		x, y  *Term
		equal bool
	}{
		"the same object":        {True, load(stored, first), one, true},
		"one that may be it":     {True, load(stored, second), load(memory, second), false},
		"where it is":            {b.Same(first, second), load(stored, second), one, true},
		"where it is not":        {b.Same(first, second).Not(), load(stored, second), load(memory, second), true},
		"a new object":           {True, load(stored, fresh), b.Null(), true},
		"that, after some event": {True, load(b.Havoc(Fields, stored, AnySite), fresh), b.Null(), false},
	} {
		if b.Equal(test.where, test.x, test.y) != test.equal {
			t.Errorf("%s: want equal to be %t", name, test.equal)
		}
	}
}

func TestWorkEndsAtTheLimit(t *testing.T) {
	defer func() {
		if recover() != (OutOfSteps{}) {
			t.Error("it did not run out of steps")
		}
	}()
	b := NewBuilder(100)
	for n := range int64(100) {
		b.Int(n)
	}
}
