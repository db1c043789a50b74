import static com.sun.jdi.request.StepRequest.*;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.jdi.*;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.*;

/** Debugs Debuggee through JDI, and prints what it sees. The arguments are the command that starts a VM. */
public class Debugger {
    static VirtualMachine vm;
    static EventRequestManager requests;
    static ThreadReference thread;
    static ClassType debuggee;
    static BreakpointRequest cue;

    interface Scene {
        void play() throws Exception;
    }

    public static void main(String[] command) throws Exception {
        Map<String, Scene> scenes = new LinkedHashMap<>();
        scenes.put("steps", Debugger::steps);
        scenes.put("compiledFrames", Debugger::compiledFrames);
        scenes.put("running", Debugger::running);
        scenes.put("watches", Debugger::watches);
        scenes.put("exceptions", Debugger::exceptions);
        scenes.put("methods", Debugger::methods);
        scenes.put("exits", Debugger::exits);
        scenes.put("monitors", Debugger::monitors);
        if (Runtime.version().feature() >= 21) {
            scenes.put("virtualThreads", Debugger::virtualThreads);
        }
        scenes.put("hotSwap", Debugger::hotSwap);
        scenes.put("instances", Debugger::instances);
        scenes.put("contention", Debugger::contention);
        scenes.put("unloading", Debugger::unloading);
        scenes.put("vanishing", Debugger::vanishing);

        List<String> program = new ArrayList<>(List.of("-cp", System.getProperty("java.class.path"), "Debuggee"));
        program.addAll(scenes.keySet());
        Process child = launch(List.of(command), program);
        try {
            ClassPrepareRequest prepared = requests.createClassPrepareRequest();
            prepared.addClassFilter("Debuggee");
            debuggee = (ClassType) ((ClassPrepareEvent) until(prepared)).referenceType();
            cue = requests.createBreakpointRequest(line("Debuggee", "cue", 0));
            cue.enable();
            for (var scene : scenes.entrySet()) {
                System.out.println("== " + scene.getKey());
                scene.getValue().play();
            }
            child.inputReader().lines().forEach(line -> System.out.println("child: " + line));
            System.out.println("exit status " + child.waitFor());
        } finally {
            child.destroyForcibly();
        }
    }

    static void steps() throws Exception {
        toCue();
        step(STEP_LINE, STEP_OUT);
        StringBuilder path = new StringBuilder();
        cue.disable();
        for (Location at = top(); !at.method().name().equals("steps") || !path.toString().contains("mixed"); ) {
            at = step(STEP_MIN, STEP_INTO);
            path.append(at.codeIndex() == 0 ? "\n" + at.method().name() + ":" : "").append(" ").append(at.codeIndex());
        }
        cue.enable();
        System.out.println(path);
        toCue();
        for (int depth : new int[] {STEP_OUT, STEP_INTO, STEP_OUT, STEP_OVER, STEP_OVER}) {
            step(STEP_LINE, depth);
            where(0);
        }
    }

    static void compiledFrames() throws Exception {
        for (int round = 0; round < 2; round++) {
            toCue();
            where(2);
            where(3);
            ObjectReference removed = (ObjectReference) local(2, "removed");
            Field x = removed.referenceType().fieldByName("x");
            System.out.println(removed.getValue(x) + " " + removed.equals(local(2, "removed")) + " " + thread.ownedMonitors().contains(removed));
            removed.setValue(x, vm.mirrorOf(7));
            ((ArrayReference) local(2, "pair")).setValue(1, vm.mirrorOf(100));
            set(2, "text", vm.mirrorOf("longer"));
            set(3, "kept", vm.mirrorOf(1_000_000));
            set(3, "scale", vm.mirrorOf(10f));
            System.out.println(debuggee.invokeMethod(thread, method("Debuggee", "parse"), List.of(vm.mirrorOf(5)), 0));
            invoke("java.lang.System", "gc");
            where(2);
            where(3);
        }
    }

    static void running() throws Exception {
        toCue();
        ThreadReference main = thread;
        for (int i = 0; i < 3; i++) {
            Event hit = until(requests.createBreakpointRequest(i == 1 ? line("Debuggee", "spin", 1) : line("Debuggee$Point", "x", 0)));
            System.out.println(thread.name() + " " + place(((Locatable) hit).location()) + " " + thread.frame(1).location().method().name().replaceAll("\\d", ""));
            vm.resume();
            Thread.sleep(30);
            vm.suspend();
        }
        step(STEP_LINE, STEP_OVER);
        debuggee.setValue(debuggee.fieldByName("armed"), vm.mirrorOf(true));
        thread = main;
    }

    static void watches() throws Exception {
        toCue();
        List<EventRequest> all = new ArrayList<>();
        for (String name : List.of("x", "made", "label")) {
            Field field = type("Debuggee$Point").fieldByName(name);
            all.add(requests.createAccessWatchpointRequest(field));
            all.add(requests.createModificationWatchpointRequest(field));
        }
        logToCue(all);
    }

    static void exceptions() throws Exception {
        toCue();
        ExceptionRequest request = requests.createExceptionRequest(null, true, true);
        request.addClassFilter("Debuggee*");
        logToCue(List.of(request));
    }

    static void methods() throws Exception {
        toCue();
        List<EventRequest> all = new ArrayList<>();
        for (String pattern : List.of("Debuggee*", "java.lang.Object")) {
            MethodEntryRequest entries = requests.createMethodEntryRequest();
            MethodExitRequest exits = requests.createMethodExitRequest();
            entries.addClassFilter(pattern);
            exits.addClassFilter(pattern);
            entries.addThreadFilter(thread);
            exits.addThreadFilter(thread);
            all.addAll(List.of(entries, exits));
        }
        logToCue(all);
    }

    static void exits() throws Exception {
        toCue();
        thread.popFrames(thread.frame(2));
        where(0);
        toCue();
        where(2);
        step(STEP_LINE, STEP_OUT);
        step(STEP_LINE, STEP_OUT);
        try {
            thread.forceEarlyReturn(vm.mirrorOf(1));
        } catch (InvalidTypeException e) {
            System.out.println("an int is no String");
        }
        thread.forceEarlyReturn(vm.mirrorOf("forced"));
        step(STEP_MIN, STEP_INTO);
        where(0);
        System.out.println(thread.ownedMonitors());
        toCue();
    }

    static void monitors() throws Exception {
        toCue();
        ObjectReference lock = (ObjectReference) debuggee.getValue(debuggee.fieldByName("LOCK"));
        System.out.println(lock.owningThread().name() + " " + lock.entryCount() + " " + lock.waitingThreads().stream().map(ThreadReference::name).sorted().toList());
        thread.ownedMonitorsAndFrames().forEach(info -> System.out.println(show(info.monitor()) + " at " + info.stackDepth()));
        ThreadGroupReference crew = thread.threadGroup().threadGroups().get(0);
        System.out.println(crew.name() + " in " + crew.parent().name() + " in " + vm.topLevelThreadGroups().get(0).name());
        for (ThreadReference member : crew.threads()) {
            System.out.println(member.name() + " " + member.status() + " " + member.suspendCount() + " " + show(member.currentContendedMonitor())
                + " " + member.ownedMonitors() + " " + place(member.frame(0).location()));
        }
        crew.threads().get(1).interrupt();
    }

    static void virtualThreads() throws Exception {
        toCue();
        ThreadReference main = thread;
        ThreadReference parked = ((LocatableEvent) until(requests.createBreakpointRequest(line("Debuggee", "park", 2)))).thread();
        until(requests.createBreakpointRequest(line("Debuggee", "nap", 0)));
        System.out.println(thread.name() + " in " + thread.threadGroup().name() + " " + names(thread.frames()));
        int yielding = names(parked.frames()).indexOf("yieldContinuation") + 1; // only java shows these frames
        List<String> below = names(parked.frames()).stream().skip(yielding).distinct().toList();
        System.out.println(parked.status() + " " + parked.isSuspended() + " " + below);
        StackFrame deep = parked.frame(yielding + 60);
        System.out.println(deep.getValue(deep.visibleVariableByName("depth")));
        set(0, "n", vm.mirrorOf(20));
        for (int i = 0; i < 4; i++) {
            step(STEP_LINE, STEP_OVER);
            where(0);
        }
        thread.forceEarlyReturn(vm.mirrorOf(99));
        thread = main;
    }

    static void hotSwap() throws Exception {
        toCue();
        String edited = new String(Debugger.class.getResourceAsStream("Debuggee$Fee2.class").readAllBytes(), ISO_8859_1);
        requests.createBreakpointRequest(line("Debuggee$Fee1", "on", 1)).enable();
        vm.redefineClasses(Map.of(type("Debuggee$Fee1"), edited.replace("$Fee2", "$Fee1").replace("\4Fee2", "\4Fee1").getBytes(ISO_8859_1)));
        System.out.println(thread.frame(2).location().method().isObsolete());
        thread.popFrames(thread.frame(2));
        step(STEP_LINE, STEP_INTO);
        step(STEP_LINE, STEP_OVER);
        where(0);
    }

    static void instances() throws Exception {
        toCue();
        ReferenceType node = type("Debuggee$Node");
        System.out.println(vm.instanceCounts(List.of(node))[0] + " " + node.instances(0).size() + " " + node.instances(2).size());
        List<ObjectReference> referrers = ((ObjectReference) debuggee.getValue(debuggee.fieldByName("head"))).referringObjects(0);
        System.out.println(referrers.stream().map(object -> object.type().name()).sorted().toList());
        ObjectReference removed = (ObjectReference) local(2, "removed");
        System.out.println(referrers.contains(removed));
        removed.setValue(node.fieldByName("next"), null);
    }

    static void contention() throws Exception {
        toCue();
        ThreadReference main = thread;
        List<EventRequest> all = List.of(requests.createThreadStartRequest(), requests.createThreadDeathRequest(),
            requests.createMonitorContendedEnterRequest(), requests.createMonitorContendedEnteredRequest(),
            requests.createMonitorWaitRequest(), requests.createMonitorWaitedRequest());
        all.forEach(request -> request.setSuspendPolicy(EventRequest.SUSPEND_NONE));
        all.forEach(EventRequest::enable);
        vm.resume();
        for (int cues = 0; cues < 3; ) {
            Event event = vm.eventQueue().remove(60_000).eventIterator().next();
            if (event.request() != cue) {
                logRival(event);
            } else if (++cues < 3) {
                if (cues == 2) {
                    thread.interrupt();
                }
                vm.resume();
            }
        }
        requests.deleteEventRequests(all);
        thread = main;
    }

    static void logRival(Event event) {
        ThreadReference source = event instanceof ThreadStartEvent e ? e.thread()
            : event instanceof ThreadDeathEvent e ? e.thread() : ((LocatableEvent) event).thread();
        boolean isEnding = event instanceof LocatableEvent e && e.location() == null; // it may contend with join
        if (source.name().equals("rival") && !isEnding) {
            thread = source;
            // Only the method, since HotSpot's interpreter is past the monitorenter already, and its compiled code is not.
            System.out.println(event.getClass().getSimpleName() + (event instanceof LocatableEvent e ? " " + e.location().method().name() : "")
                + (event instanceof MonitorWaitEvent e ? " " + e.timeout() : event instanceof MonitorWaitedEvent e ? " " + e.timedout() : ""));
        }
    }

    static void unloading() throws Exception {
        toCue();
        ClassUnloadRequest request = requests.createClassUnloadRequest();
        request.addClassFilter("Debuggee*");
        System.out.println(((ClassUnloadEvent) until(request)).className());
        vm.suspend(); // this event suspends nothing, and the program must not reach its next cue before it is resumed
        debuggee.setValue(debuggee.fieldByName("armed"), vm.mirrorOf(true));
    }

    /** Leaves with the program suspended, and with a step, a breakpoint and a watch still asked for. */
    static void vanishing() throws Exception {
        toCue();
        requests.createBreakpointRequest(line("Debuggee$Point", "x", 0)).enable();
        requests.createModificationWatchpointRequest(type("Debuggee$Point").fieldByName("x")).enable();
        requests.createStepRequest(thread, STEP_MIN, STEP_INTO).enable();
        vm.dispose();
    }

    static Process launch(List<String> command, List<String> program) throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(c -> c.transport().name().equals("dt_socket")).findFirst().orElseThrow();
        var options = connector.defaultArguments();
        options.get("localAddress").setValue("127.0.0.1");
        options.get("timeout").setValue("60000");
        String address = connector.startListening(options);
        List<String> line = new ArrayList<>(command);
        line.add("-agentlib:jdwp=transport=dt_socket,address=127.0.0.1" + address.substring(address.lastIndexOf(':')));
        line.addAll(program);
        Process child = new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        vm = connector.accept(options);
        connector.stopListening(options);
        requests = vm.eventRequestManager();
        thread = ((VMStartEvent) vm.eventQueue().remove().eventIterator().next()).thread();
        return child;
    }

    /** Lets the program run to its next events. */
    static EventSet resume() throws Exception {
        vm.resume();
        return Objects.requireNonNull(vm.eventQueue().remove(60_000), "no event");
    }

    static Event until(EventRequest request) throws Exception {
        request.enable();
        Event event = resume().eventIterator().next();
        if (event.request() != request) {
            throw new AssertionError(event + " came before " + request);
        }
        if (event instanceof LocatableEvent located) {
            thread = located.thread();
        }
        if (request != cue) {
            requests.deleteEventRequest(request);
        }
        return event;
    }

    static void toCue() throws Exception {
        until(cue);
    }

    static Location step(int size, int depth) throws Exception {
        StepRequest request = requests.createStepRequest(thread, size, depth);
        for (String library : List.of("java.*", "jdk.*", "sun.*")) {
            request.addClassExclusionFilter(library);
        }
        return ((StepEvent) until(request)).location();
    }

    static void logToCue(List<? extends EventRequest> all) throws Exception {
        all.forEach(EventRequest::enable);
        for (boolean cued = false; !cued; ) {
            for (Event event : resume()) {
                cued |= event.request() == cue;
                log((LocatableEvent) event);
            }
        }
        requests.deleteEventRequests(all);
    }

    static void log(LocatableEvent event) throws Exception {
        String text = event.getClass().getSimpleName().replace("EventImpl", " ") + place(event.location());
        if (event.location().method().toString().equals("java.lang.Object.<init>()")
            && !event.thread().frame(1).location().declaringType().name().startsWith("Debuggee")) {
            return;
        } else if (event instanceof ModificationWatchpointEvent e) {
            text += " " + e.field().name() + " " + e.valueCurrent() + " to " + e.valueToBe();
        } else if (event instanceof WatchpointEvent e) {
            text += " " + e.field().name() + " of " + show(e.object());
        } else if (event instanceof ExceptionEvent e) {
            text += " " + show(e.exception()) + " to " + place(e.catchLocation());
        } else if (event instanceof MethodExitEvent e && !e.method().name().equals("hashCode")) {
            text += " " + show(e.returnValue());
        }
        System.out.println(text);
    }

    static void invoke(String className, String name) throws Exception {
        ((ClassType) type(className)).invokeMethod(thread, method(className, name), List.of(), ClassType.INVOKE_SINGLE_THREADED);
    }

    static ReferenceType type(String name) {
        return vm.classesByName(name).get(0);
    }

    static Method method(String className, String name) {
        return type(className).methodsByName(name).get(0);
    }

    static Location line(String className, String name, int index) throws Exception {
        return method(className, name).allLineLocations().get(index);
    }

    static Location top() throws Exception {
        return thread.frame(0).location();
    }

    static Value local(int depth, String name) throws Exception {
        return thread.frame(depth).getValue(thread.frame(depth).visibleVariableByName(name));
    }

    static void set(int depth, String name, Value value) throws Exception {
        thread.frame(depth).setValue(thread.frame(depth).visibleVariableByName(name), value);
    }

    static String place(Location at) {
        return at == null ? "nowhere" : at.method().name() + "@" + at.codeIndex();
    }

    static List<String> names(List<StackFrame> frames) {
        return frames.stream().map(frame -> frame.location().method().name()).toList();
    }

    static String show(Value value) {
        if (value instanceof ArrayReference array) {
            return array.getValues().toString();
        }
        boolean isOpaque = value instanceof ObjectReference && !(value instanceof StringReference);
        return isOpaque ? "a " + value.type().name().replaceAll("\\$\\$Lambda.*", " lambda") : String.valueOf(value);
    }

    static void where(int depth) throws Exception {
        StackFrame frame = thread.frame(depth);
        Map<String, String> locals = new TreeMap<>();
        if (frame.location().lineNumber() > 0) {
            frame.getValues(frame.visibleVariables()).forEach((variable, value) -> locals.put(variable.name(), show(value)));
        }
        System.out.println(place(frame.location()) + " " + locals);
    }
}
