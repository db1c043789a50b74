package jni

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"govm/gc/heap"
)

func TestLocalReferencesAreExactlyTheRoots(t *testing.T) {
	type frame struct {
		outer uint
		live  map[*heap.Ref]heap.Ref
	}
	rapid.Check(t, func(t *rapid.T) {
		var table localTable
		var last heap.Ref
		frames := []frame{{live: map[*heap.Ref]heap.Ref{}}}
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				for range rapid.IntRange(1, 2*slotsInBlock).Draw(t, "count") {
					last++
					frames[len(frames)-1].live[table.add(last)] = last
				}
			},
			"delete": func(t *rapid.T) {
				live := rapid.SampledFrom(frames).Draw(t, "frame").live
				spared := heap.Ref(rapid.IntRange(2, 9).Draw(t, "spared"))
				for slot, r := range live {
					if r%spared != 0 {
						*slot = 0
						delete(live, slot)
					}
				}
			},
			"push": func(*rapid.T) { frames = append(frames, frame{table.push(), map[*heap.Ref]heap.Ref{}}) },
			"pop": func(*rapid.T) {
				if top := len(frames) - 1; top > 0 {
					table.pop(table.base, frames[top].outer)
					frames = frames[:top]
				}
			},
			"": func(t *rapid.T) {
				want, got := map[*heap.Ref]heap.Ref{}, map[*heap.Ref]heap.Ref{}
				for _, f := range frames {
					maps.Copy(want, f.live)
				}
				table.visit(func(slot *heap.Ref) {
					if *slot != 0 {
						got[slot] = *slot
					}
				})
				if !maps.Equal(got, want) {
					t.Fatalf("%d roots, want %d", len(got), len(want))
				}
			},
		})
	})
}

func TestDeletedLocalReferencesAreReused(t *testing.T) {
	var table localTable
	for range 100 * slotsInBlock {
		*table.add(1) = 0
	}
	if len(table.blocks) != 1 {
		t.Errorf("%d blocks, want 1", len(table.blocks))
	}
}

func TestANameThatReadsAsAnEscapeHasNoSymbol(t *testing.T) {
	for _, c := range []struct {
		class, name, descriptor string
		want                    []string
	}{
		{"p/A_b", "m", "([I)V", []string{"Java_p_A_1b_m", "Java_p_A_1b_m___3I"}},
		{"p/1b", "m", "()V", nil},
		{"A", "0m", "()V", nil},
		{"A", "m", "(Lp/2;)V", []string{"Java_A_m"}},
	} {
		if got := symbolsOf(c.class, c.name, c.descriptor); !slices.Equal(got, c.want) {
			t.Errorf("%s.%s%s: got %q, want %q", c.class, c.name, c.descriptor, got, c.want)
		}
	}
}
