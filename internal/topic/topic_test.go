package topic_test

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"govm/internal/topic"
)

func TestSubscribersAreCalledInOrderUntilTheyCancel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var numbers topic.Topic[int]
		var cancels []func()
		var want, called []int
		t.Repeat(map[string]func(*rapid.T){
			"subscribe": func(*rapid.T) {
				id := len(cancels)
				cancels = append(cancels, numbers.Subscribe(func(base int) { called = append(called, base+id) }))
				want = append(want, 1000+id)
			},
			"cancel, perhaps again": func(t *rapid.T) {
				if len(cancels) == 0 {
					t.Skip()
				}
				id := rapid.IntRange(0, len(cancels)-1).Draw(t, "id")
				cancels[id]()
				want = slices.DeleteFunc(want, func(n int) bool { return n == 1000+id })
			},
			"": func(t *rapid.T) {
				called = nil
				numbers.Publish(1000)
				if !slices.Equal(called, want) || numbers.HasSubscribers() != (len(want) != 0) {
					t.Fatalf("called %v, want %v; has subscribers: %t", called, want, numbers.HasSubscribers())
				}
			},
		})
	})
}

func TestChangesDuringAnEventApplyToTheNext(t *testing.T) {
	var words topic.Topic[string]
	var got []string
	var cancelFirst func()
	cancelFirst = words.Subscribe(func(word string) {
		got = append(got, "first "+word)
		cancelFirst()
		words.Subscribe(func(word string) { got = append(got, "third "+word) })
	})
	words.Subscribe(func(word string) { got = append(got, "second "+word) })
	words.Publish("a")
	words.Publish("b")
	if want := []string{"first a", "second a", "second b", "third b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASubscriberMissesNothingWhileOthersComeAndGo(t *testing.T) {
	const goroutines, rounds = 4, 1000
	var numbers topic.Topic[int64]
	var sum atomic.Int64
	numbers.Subscribe(func(n int64) { sum.Add(n) })
	var group sync.WaitGroup
	for range goroutines {
		group.Go(func() {
			for range rounds {
				cancel := numbers.Subscribe(func(int64) {})
				numbers.Publish(1)
				cancel()
			}
		})
	}
	group.Wait()
	if sum.Load() != goroutines*rounds {
		t.Errorf("%d events arrived, want %d", sum.Load(), goroutines*rounds)
	}
}

func TestPublishingAllocatesNothing(t *testing.T) {
	var names topic.Topic[[2]string]
	names.Subscribe(func([2]string) {})
	if n := testing.AllocsPerRun(10, func() { names.Publish([2]string{"a", "b"}) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
