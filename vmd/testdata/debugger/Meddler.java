import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.*;

/**
 * Stops a program at random, reads its frames, writes each local back, steps, and sets breakpoints in whatever it was
 * running. None of that may change its output. The arguments are a seed, and then the program's command.
 */
public class Meddler extends Debugger {
    static Random random;

    public static void main(String[] args) throws Exception {
        random = new Random(Long.parseLong(args[0]));
        List<String> command = List.of(args).subList(1, args.length);
        Process child = launch(command.subList(0, 1), command.subList(1, command.size()));
        int rounds = 0;
        try {
            for (; ; rounds++) {
                vm.resume();
                Thread.sleep(random.nextInt(20));
                vm.suspend();
                meddle();
            }
        } catch (VMDisconnectedException e) {
            child.inputReader().lines().forEach(System.out::println);
            System.err.println(rounds + " rounds");
            System.exit(child.waitFor());
        } finally {
            child.destroyForcibly();
        }
    }

    static void meddle() throws Exception {
        for (ThreadReference each : vm.allThreads()) {
            try {
                thread = each;
                if (thread.status() == ThreadReference.THREAD_STATUS_RUNNING && thread.frameCount() > 0) {
                    meddleWithThread();
                }
            } catch (IncompatibleThreadStateException | IllegalThreadStateException | ObjectCollectedException e) {
                continue; // it has ended
            }
        }
    }

    static void meddleWithThread() throws Exception {
        Location at = thread.frame(random.nextInt(Math.min(3, thread.frameCount()))).location();
        rewriteLocals();
        List<Location> lines = at.lineNumber() > 0 ? at.method().allLineLocations() : List.of();
        switch (random.nextInt(4)) {
            case 0 -> await(() -> requests.createStepRequest(thread, StepRequest.STEP_MIN, StepRequest.STEP_INTO), 1 + random.nextInt(200));
            case 1 -> await(() -> requests.createStepRequest(thread, StepRequest.STEP_LINE, StepRequest.STEP_OVER), 3);
            case 2 -> {
                if (!lines.isEmpty()) {
                    await(() -> requests.createBreakpointRequest(lines.get(random.nextInt(lines.size()))), 2);
                }
            }
            default -> await(requests::createMethodExitRequest, 1 + random.nextInt(50));
        }
    }

    static void rewriteLocals() throws Exception {
        thread.ownedMonitors();
        for (StackFrame frame : thread.frames(0, Math.min(5, thread.frameCount()))) {
            try {
                for (var local : frame.getValues(frame.visibleVariables()).entrySet()) {
                    if (random.nextInt(4) == 0) {
                        frame.setValue(local.getKey(), local.getValue());
                    }
                }
            } catch (AbsentInformationException | ClassNotLoadedException | NativeMethodException e) {
                continue;
            }
        }
    }

    /** Lets the program run until a request has fired so often, or for a moment. */
    static void await(java.util.function.Supplier<EventRequest> maker, int count) throws Exception {
        EventRequest request = maker.get();
        request.addCountFilter(count);
        request.setSuspendPolicy(EventRequest.SUSPEND_NONE);
        request.enable();
        vm.resume();
        vm.eventQueue().remove(20);
        vm.suspend();
        requests.deleteEventRequest(request);
    }
}
