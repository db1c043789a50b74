import com.sun.nio.sctp.SctpServerChannel;
import java.net.*;
import java.security.Security;
import java.util.*;
import javax.smartcardio.TerminalFactory;
import javax.sound.sampled.AudioSystem;
import org.ietf.jgss.GSSManager;

/** The JDK's libraries that lead to the system's. What the system lacks must be missed as on java. */
public class SystemProviders extends Steps {
    public static void main(String[] args) throws Exception {
        show("sound", () -> Arrays.toString(AudioSystem.getMixerInfo()));
        show("smart cards", () -> TerminalFactory.getDefault().getType());
        System.setProperty("sun.security.jgss.native", "true");
        show("GSS", () -> Arrays.stream(GSSManager.getInstance().getMechs()).map(String::valueOf).sorted().toList());
        show("PKCS #11", () -> {
            // Any library that is no token's will do.
            try {
                return Security.getProvider("SunPKCS11").configure("--name=none\nlibrary=" + System.getProperty("java.home") + "/lib/libj2gss.so");
            } catch (RuntimeException e) {
                return e.getCause();
            }
        });
        show("SCTP", () -> {
            try (var server = SctpServerChannel.open()) {
                server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                return server.getAllLocalAddresses().stream().map(a -> ((InetSocketAddress) a).getAddress()).toList();
            }
        });
    }
}
