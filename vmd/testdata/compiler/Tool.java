import java.util.ArrayList;
import java.util.List;

class Tool {
    /** Runs commands that are parted by ";", with this VM's id in place of PID. */
    static void run(String[] words) throws Exception {
        List<String> command = new ArrayList<>();
        for (String word : words) {
            if (!word.equals(";")) {
                command.add(word.equals("PID") ? Long.toString(ProcessHandle.current().pid()) : word);
            } else if (new ProcessBuilder(command).inheritIO().start().waitFor() == 0) {
                command.clear();
            } else {
                throw new AssertionError(command);
            }
        }
    }
}
