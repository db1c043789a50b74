package threads

import (
	"strings"
	"testing"
	"time"

	"govm/attach/report"
	"govm/attach/threaddump"
	"govm/internal/must"
	pb "govm/proto/govmv1"
)

// seriesOf has dumps that are three seconds apart, between which no thread ran.
func seriesOf(dumps ...*pb.ThreadDump) *Series {
	s := &Series{}
	for i, dump := range dumps {
		elapsed := time.Duration(min(i, 1)) * 3 * time.Second
		s.steps = append(s.steps, step{dump: dump, elapsed: elapsed, listsOwners: true})
	}
	return s
}

// sketch makes a thread of "NAME STATE FRAME...", with the innermost frame first.
func sketch(text string) *pb.Thread {
	words := strings.Fields(text)
	t := &pb.Thread{Name: words[0], State: pb.Thread_State(pb.Thread_State_value[words[1]])}
	for _, word := range words[2:] {
		class, method, _ := report.CutLast(strings.Replace(word, "juc.", "java.util.concurrent.", 1), ".")
		frame := &pb.Frame{ClassName: class, Method: method, File: "App.java", Line: 1}
		frame.Native = strings.HasSuffix(method, "0")
		t.Frames = append(t.Frames, frame)
	}
	return t
}

func awaiting(class string, t *pb.Thread) *pb.Thread {
	t.AwaitedClass = &class
	return t
}

func parked(class string, address uint64, t *pb.Thread) *pb.Thread {
	t.Frames[0].Locks = []*pb.Lock{{Kind: pb.Lock_PARKING, Object: &pb.Object{Address: address, ClassName: class}}}
	return t
}

func virtual(t *pb.Thread) *pb.Thread {
	t.Virtual = true
	return t
}

func carrying(id int64, t *pb.Thread) *pb.Thread {
	t.MountedId = id
	return t
}

func several(n int, text string) (threads []*pb.Thread) {
	for i := range n {
		threads = append(threads, sketch(strings.Replace(text, "#", string(rune('1'+i)), 1)))
	}
	return threads
}

// throughText numbers the threads, and has them written and read again, as an archive does.
func throughText(threads []*pb.Thread) *pb.ThreadDump {
	for i, t := range threads {
		t.Id = int64(i + 1)
	}
	text := report.AppendThreads(nil, &pb.ThreadDump{Vm: "VM", Threads: threads}, false)
	return must.Get(threaddump.Parse(string(text)))
}

const worker = " juc.ThreadPoolExecutor.runWorker"

func TestHangsAreToldFromWaits(t *testing.T) {
	joiner := func(name string, address uint64) *pb.Thread {
		t := sketch(name + " WAITING java.lang.Object.wait java.lang.Thread.join App.await")
		return with(t, pb.Lock_WAITING_ON, address)
	}
	for want, threads := range map[string][]*pb.Thread{
		`Class initialisation deadlock of "a", "b" in A.<clinit> and B.<clinit> [certain]`: {
			awaiting("B", sketch("a RUNNABLE A.<clinit>")), awaiting("A", sketch("b RUNNABLE B.<clinit>")),
		},
		`Class initialisation deadlock of "a", "b" in A.<clinit> and App.use [likely]`: { // as HotSpot 8 shows it
			awaiting("", sketch("a RUNNABLE A.<clinit>")), awaiting("", sketch("b RUNNABLE App.use")),
		},
		`Deadlock: "a" waits for a thread to end in A.<clinit>, and keeps "b" waiting`: {
			sketch("a WAITING java.lang.Thread.join A.<clinit>"), awaiting("A", sketch("b RUNNABLE App.use")),
		},
		`Deadlock: "a", "b" join each other`: {joiner("a", 1), joiner("b", 2)},
		`Deadlock: "a", "b" wait for futures`: {
			sketch("a PARKED juc.CompletableFuture.get App.price"),
			sketch("b PARKED juc.CompletableFuture.join App.tax"),
		},
		`Read lock upgraded or never released: "a"`: {
			parked("ReentrantReadWriteLock$Sync", 1,
				sketch("a PARKED juc.ReentrantReadWriteLock$WriteLock.lock App.set")),
		},
		`Lock not released: "a"`: {
			parked("ReentrantLock$Sync", 1, sketch("a PARKED juc.ReentrantLock.lock App.post")),
		},
		`A pool waits for itself`: several(2, "pool-# PARKED juc.FutureTask.get App.outer"+worker),
		`Exhausted pool: 3 threads wait in Db.getConnection, called by App.order; it is held in Db.query`: append(
			several(3, "http-# PARKED juc.ArrayBlockingQueue.take Db.getConnection App.order"),
			sketch("http-9 RUNNABLE Db.query App.order")),
		`Pinned virtual threads: "a" cannot leave the carrier, in A.<clinit>`: {
			virtual(sketch("a TIMED_WAITING java.lang.VirtualThread.parkOnCarrierThread A.<clinit>")),
			carrying(1, sketch("carrier RUNNABLE java.lang.VirtualThread.runContinuation")),
			virtual(sketch("b RUNNABLE")),
		},
		`Exhausted thread pool: all 3 threads "pool-N" are stuck in App.bill [possible]`: several(3,
			"pool-# RUNNABLE sun.nio.ch.SocketDispatcher.read0 App.bill"+worker),
		`Exhausted thread pool: all 3 threads "pool-N" are stuck in App.start [possible]`: several(3,
			"pool-# PARKED juc.CountDownLatch.await App.start"+worker),
		`Full queue: nothing is taken from it, and 3 threads wait in App.audit [likely]`: several(3,
			"pool-# PARKED juc.ArrayBlockingQueue.put App.audit"+worker),
		`Stuck finalizer: "Finalizer" does not return from App.finalize [likely]`: {
			sketch("Finalizer SLEEPING java.lang.Thread.sleep App.finalize java.lang.ref.Finalizer.runFinalizer"),
		},
		`Deadlock, or a lock that is not released: "a", "b" wait in App.debit and App.credit [likely]`: {
			virtual(sketch("a PARKED juc.locks.ReentrantLock.lock App.debit")),
			virtual(sketch("b PARKED juc.locks.ReentrantLock.lock App.credit")),
		},
		"none, for acceptors":    several(3, "pool-# RUNNABLE sun.nio.ch.Net.accept0 App.listen"+worker),
		"none, for takers":       several(3, "pool-# PARKED juc.LinkedBlockingQueue.take App.next"+worker),
		"none, for a prefetcher": several(1, "p-# PARKED juc.ArrayBlockingQueue.put App.prefetch"),
		"none, for consumers":    several(5, "c-# PARKED juc.LinkedBlockingQueue.take App.next App.run"),
		"none, for a gate":       several(3, "g-# PARKED juc.CompletableFuture.get App.awaitEnd"),
		"none, for signalled":    several(3, "s-# PARKED juc.Semaphore.acquire App.run"),
		"none, for a free hand":  append(several(2, "pool-# PARKED juc.CountDownLatch.await App.outer"+worker), idle()),
		"none, for supervisors":  append(several(2, "w-# SLEEPING App.work"), joiner("a", 1), joiner("b", 2)),
	} {
		dump := throughText(threads)
		findings := seriesOf(dump, dump, dump).Findings()
		if strings.HasPrefix(want, "none") && len(findings) == 0 {
			continue
		}
		if len(findings) != 1 || !strings.HasPrefix(findings[0].Heading(), want) {
			t.Errorf("want %s, got %q", want, findings)
		}
	}
}

func idle() *pb.Thread { return sketch("pool-9 PARKED juc.ThreadPoolExecutor.getTask" + worker) }

func TestAThreadThatRanBetweenDumpsDoesNotHang(t *testing.T) {
	dump := throughText(several(2, "pool-# PARKED juc.FutureTask.get App.outer"+worker))
	s := seriesOf(dump, dump, dump)
	s.steps[2].used = map[*pb.Thread]usage{dump.Threads[0]: {cpu: time.Millisecond}}
	if findings := s.Findings(); len(findings) > 0 {
		t.Error(findings)
	}
}

func TestAVirtualAndAPlatformThreadDeadlock(t *testing.T) {
	dump := &pb.ThreadDump{Threads: []*pb.Thread{with(blocked(1, "platform", 1), pb.Lock_LOCKED, 2)}}
	mergeVirtual(dump, &pb.ThreadDump{Threads: []*pb.Thread{
		with(blocked(1, "platform", 71), pb.Lock_LOCKED, 72),
		virtual(with(blocked(2, "virtual", 72), pb.Lock_LOCKED, 71)),
	}})
	findings := seriesOf(dump, dump).Findings()
	if len(findings) != 1 || findings[0].Heading() != `Deadlock of "platform", "virtual" in App.enter [certain]` {
		t.Error(findings)
	}
}

func TestAPoolThatReadsFromItsClientsIsOnlyDoubted(t *testing.T) {
	dump := throughText(several(3, "pool-# RUNNABLE sun.nio.ch.SocketDispatcher.read0 App.serve"+worker))
	s := seriesOf(dump, dump, dump)
	s.Outgoing = new(1)
	if findings, doubts := s.Diagnose(); len(findings) > 0 || len(doubts) != 1 {
		t.Error(findings, doubts)
	}
}

func TestADeadlockOfVirtualThreadsOnJDK21IsNoPinning(t *testing.T) {
	const carrier = " RUNNABLE java.lang.VirtualThread.runContinuation"
	headings := func(cpu time.Duration, others ...*pb.Thread) (all string) {
		dump := throughText(append([]*pb.Thread{
			virtual(sketch("a RUNNABLE App.debit")), virtual(sketch("b RUNNABLE App.credit")),
			carrying(1, sketch("c-1"+carrier)), carrying(2, sketch("c-2"+carrier)), virtual(sketch("late RUNNABLE")),
		}, others...))
		s := seriesOf(dump, dump)
		s.steps[1].used = map[*pb.Thread]usage{dump.Threads[0]: {cpu: cpu}, dump.Threads[1]: {cpu: cpu}}
		for _, f := range s.Findings() {
			all += f.Heading()
		}
		return all
	}
	const deadlock = `Deadlock: "a", "b" wait for monitors, in App.debit and App.credit`
	holder := with(sketch("holder SLEEPING App.report"), pb.Lock_LOCKED, 1)
	for want, got := range map[string]string{
		deadlock + " [likely]": headings(0), deadlock + " [possible]": headings(0, holder), "": headings(time.Second),
	} {
		if got != want {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func TestAVirtualThreadGetsTheMonitorsThatItsCarrierShows(t *testing.T) {
	carrier := carrying(3, with(blocked(2, "carrier", 2), pb.Lock_LOCKED, 1))
	carrier.Frames = append(carrier.Frames, &pb.Frame{ClassName: "java.lang.VirtualThread", Method: "runContinuation"})
	dump := &pb.ThreadDump{Threads: []*pb.Thread{with(blocked(1, "platform", 1), pb.Lock_LOCKED, 2), carrier}}
	listed := virtual(sketch("virtual STATE_UNSPECIFIED App.enter"))
	listed.Id = 3
	mergeVirtual(dump, &pb.ThreadDump{Threads: []*pb.Thread{listed}})
	findings := seriesOf(dump, dump).Findings()
	if len(findings) != 1 || findings[0].Heading() != `Deadlock of "platform", "virtual" in App.enter [certain]` {
		t.Error(findings)
	}
}

func TestAThreadLeakShowsInDumpsAtUnevenDistances(t *testing.T) {
	s := &Series{}
	before := 0
	for _, second := range []int{0, 1, 2, 3, 6, 10} {
		dump := throughText(several(5+6*second, "t SLEEPING App.work"))
		s.steps = append(s.steps, step{dump: dump, elapsed: time.Duration(second-before) * time.Second})
		before = second
	}
	if findings := s.Findings(); len(findings) != 1 || findings[0].Kind != "thread_leak" {
		t.Error(findings)
	}
}

func TestDumpsOfAnotherProcessAreNoSeries(t *testing.T) {
	at := func(seconds, nativeID int64) *pb.ThreadDump {
		return &pb.ThreadDump{TimeMs: 1000 * seconds, Threads: []*pb.Thread{{Id: 1, NativeId: nativeID}}}
	}
	if s := SeriesOf(at(1, 7), at(2, 8), at(5, 8), at(9, 8)); len(s.steps) != 3 || s.Length() != 7*time.Second {
		t.Error(s.steps)
	}
}
