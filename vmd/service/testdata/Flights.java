import java.io.FileOutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import jdk.jfr.AnnotationElement;
import jdk.jfr.Configuration;
import jdk.jfr.Event;
import jdk.jfr.EventFactory;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import jdk.jfr.consumer.RecordingStream;

/** Records itself, and prints what any VM must have recorded. Then it waits for the end of its input. */
public class Flights {
    abstract static class Base extends Event {
        int inherited = 7;
    }

    @Name("test.Order")
    static class Order extends Base {
        long number;
        double price = 2.5;
        boolean paid = true;
        String note;
        Class<?> kind = String[].class;
        Thread clerk = Thread.currentThread();
    }

    @Name("test.Tick")
    @StackTrace(false)
    static class Tick extends Event {
        int count;
    }

    @Name("test.Gauge")
    static class Gauge extends Event {}

    static class Late {}

    static final Object[] LEAK = new Object[4];
    static volatile Object sink;
    static List<RecordedEvent> events;

    public static void main(String[] args) throws Throwable {
        System.out.println("before: " + new Order().isEnabled());
        if (args[0].equals("record")) {
            ofTheVM();
            ofTheProgram();
            inMemory();
            streamed();
        } else if (args[0].equals("flood")) {
            flood();
        }
        System.out.println("ready");
        System.in.readAllBytes();
    }

    static void order(long number, String note) {
        Order order = new Order();
        order.begin();
        order.number = number;
        order.note = note;
        order.commit();
    }

    static void read(Recording recording, String name) throws Exception {
        recording.dump(Path.of(name));
        events = RecordingFile.readAllEvents(Path.of(name));
    }

    static List<RecordedEvent> all(String type) {
        return events.stream().filter(e -> e.getEventType().getName().equals(type)).toList();
    }

    static void check(String type, Predicate<RecordedEvent> test) {
        boolean holds = all("jdk." + type).stream().anyMatch(test);
        System.out.println(type + (holds ? ": ok" : ": wrong " + all("jdk." + type).stream().limit(3).toList()));
    }

    static String top(RecordedEvent e) {
        if (e.getStackTrace() == null) return ""; // as in some of HotSpot's samples
        return e.getStackTrace().getFrames().get(0).getMethod().getName();
    }

    static boolean runs(RecordedEvent e, String method) {
        return e.getStackTrace() != null
            && e.getStackTrace().getFrames().stream().anyMatch(f -> f.getMethod().getName().equals(method));
    }

    static boolean names(RecordedEvent e, String field, Class<?> c) {
        return e.getClass(field) != null && e.getClass(field).getName().equals(c.getName());
    }

    static void churn() {
        var clock = ManagementFactory.getThreadMXBean();
        for (long end = clock.getCurrentThreadCpuTime() + 200_000_000; clock.getCurrentThreadCpuTime() < end; ) {
            for (int i = 0; i < 10_000; i++) {
                sink = new long[16];
            }
        }
    }

    static void waitAndContend() throws Exception {
        Late lock = new Late();
        Thread rival = new Thread(() -> {
            synchronized (lock) {
                lock.notify();
            }
        }, "rival");
        synchronized (lock) {
            lock.wait(3);
            rival.start();
            while (rival.getState() != Thread.State.BLOCKED) {
                Thread.sleep(2);
            }
            Thread.sleep(5);
            lock.wait();
        }
        rival.join();
        LockSupport.parkNanos(lock, 1); // which takes any permit
        LockSupport.parkNanos(lock, 4_000_000);
    }

    static void ofTheVM() throws Exception {
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            for (String type : List.of("JavaMonitorEnter", "JavaMonitorWait", "ThreadPark", "ThreadSleep", "FileWrite",
                    "ClassLoad", "Compilation", "SafepointBegin", "JavaExceptionThrow")) {
                recording.enable("jdk." + type).withThreshold(Duration.ZERO);
            }
            recording.enable("jdk.CPULoad").withPeriod(Duration.ofMillis(20));
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
            recording.start();
            waitAndContend();
            churn();
            for (int i = 0; i < LEAK.length; i++) {
                LEAK[i] = new int[1 << 20];
            }
            System.gc();
            sink = new IllegalStateException("planted");
            try (FileOutputStream out = new FileOutputStream("written")) {
                out.write(new byte[123]);
            }
            recording.stop();
            read(recording, "vm.jfr");
        }
        check("ExecutionSample", e -> runs(e, "churn") && e.getString("sampledThread.group.name").equals("main"));
        check("ObjectAllocationSample", e -> top(e).equals("churn") && names(e, "objectClass", long[].class));
        check("JavaMonitorEnter", e -> names(e, "monitorClass", Late.class) && e.getDuration().toMillis() >= 4
            && e.getThread().getJavaName().equals("rival") && e.getThread("previousOwner").getJavaName().equals("main"));
        check("JavaMonitorWait", e -> e.getDuration("timeout").toMillis() == 3 && e.getBoolean("timedOut"));
        check("JavaMonitorWait", e -> e.getThread("notifier") != null && names(e, "monitorClass", Late.class)
            && e.getThread("notifier").getJavaName().equals("rival"));
        check("OldObjectSample", e -> names(e, "object.type", int[].class) && e.getInt("arrayElements") == 1 << 20
            && runs(e, "ofTheVM"));
        check("GCConfiguration", e -> !e.getBoolean("isExplicitGCDisabled") && e.getInt("gcTimeRatio") > 0);
        check("ThreadPark", e -> names(e, "parkedClass", Late.class) && e.getLong("timeout") == 4_000_000);
        check("ThreadSleep", e -> e.getDuration("time").toMillis() == 5 && runs(e, "waitAndContend"));
        check("ThreadStart", e -> "rival".equals(e.getThread("thread").getJavaName()) && runs(e, "waitAndContend")
            && e.getThread("parentThread").getJavaName().equals("main"));
        check("ThreadEnd", e -> "rival".equals(e.getThread("thread").getJavaName()));
        check("GarbageCollection", e -> e.getString("cause").equals("System.gc()") && e.getLong("sumOfPauses") > 0);
        check("GCHeapSummary", e -> e.getString("when").equals("After GC")
            && e.getLong("heapSpace.committedSize") > e.getLong("heapUsed") && e.getLong("heapUsed") > 0);
        check("GCHeapConfiguration", e -> e.getLong("maxSize") == 128 << 20 && e.getLong("objectAlignment") == 8);
        check("ClassLoad", e -> names(e, "loadedClass", Late.class)
            && "app".equals(e.getString("definingClassLoader.name")));
        if (ManagementFactory.getCompilationMXBean() != null) {
            check("Compilation", e -> e.getBoolean("succeded") && e.getString("method.name") != null);
        }
        check("SafepointBegin", e -> e.getInt("totalThreadCount") > 1);
        check("JavaExceptionThrow", e -> "planted".equals(e.getString("message")) && runs(e, "ofTheVM"));
        check("FileWrite", e -> e.getLong("bytesWritten") == 123 && runs(e, "ofTheVM"));
        check("CPULoad", e -> e.getFloat("jvmUser") > 0 && e.getFloat("machineTotal") <= 1);
        check("UnsignedLongFlag", e -> e.getString("name").equals("MaxHeapSize") && e.getLong("value") == 128 << 20
            && e.getString("origin").equals("Command line"));
        check("JVMInformation", e -> e.getLong("pid") == ProcessHandle.current().pid());
        check("ActiveSetting", e -> e.getString("value").equals("20000000 ns"));
    }

    /** Several threads write through changes of the chunk, and nothing may be lost or name the wrong thing. */
    static void ofTheProgram() throws Throwable {
        String note = "a note that is long enough to be pooled, \u00e9\u4e16";
        EventFactory factory = EventFactory.create(List.of(new AnnotationElement(Name.class, "test.Made")),
            List.of(new ValueDescriptor(String.class, "text")));
        FlightRecorder.register(Gauge.class);
        FlightRecorder.addPeriodicEvent(Gauge.class, () -> new Gauge().commit());
        try (Recording recording = new Recording(Map.of("test.Gauge#period", "endChunk"))) {
            recording.start();
            Thread[] clerks = new Thread[3];
            for (int i = 0; i < clerks.length; i++) {
                clerks[i] = new Thread(() -> {
                    for (int number = 0; number < 10_000; number++) {
                        order(number, note);
                    }
                });
                clerks[i].start();
            }
            for (Thread clerk : clerks) {
                recording.copy(true).close();
                clerk.join();
            }
            order(-1, "x".repeat(100_000));
            Event made = factory.newEvent();
            made.set(0, "by hand");
            made.commit();
            recording.stop();
            read(recording, "program.jfr");
        }
        System.out.println("orders: " + all("test.Order").stream().filter(e -> note.equals(e.getString("note"))
            && top(e).equals("order") && e.getThread("clerk").getJavaThreadId() == e.getThread().getJavaThreadId()
            && names(e, "kind", String[].class) && e.getInt("inherited") == 7 && e.getDouble("price") == 2.5).count());
        System.out.println("large: " + all("test.Order").stream().filter(e -> e.getLong("number") == -1)
            .map(e -> e.getString("note").length()).toList());
        System.out.println("made: " + all("test.Made").get(0).getString("text"));
        System.out.println("gauge: " + !all("test.Gauge").isEmpty());
    }

    static void inMemory() throws Exception {
        try (Recording recording = new Recording()) {
            recording.setToDisk(false);
            recording.start();
            order(1, null);
            read(recording, "memory.jfr");
        }
        System.out.println("in memory: " + all("test.Order").stream().map(Flights::top).toList());
    }

    static void streamed() throws Exception {
        CountDownLatch seen = new CountDownLatch(1);
        try (RecordingStream stream = new RecordingStream()) {
            stream.onEvent("test.Order", e -> {
                System.out.println("streamed: " + e.getString("note") + " from " + top(e));
                seen.countDown();
            });
            stream.startAsync();
            order(2, "live");
            seen.await();
        }
    }

    /** Writes until the recording of the command line has stopped by itself. */
    static void flood() {
        Recording recording = FlightRecorder.getFlightRecorder().getRecordings().get(0);
        for (int count = 0; recording.getState() == jdk.jfr.RecordingState.RUNNING; count++) {
            Tick tick = new Tick();
            tick.count = count;
            tick.commit();
        }
    }
}
