package dev.cipolla.keyservices;

import dev.cipolla.keys.KeyServiceException;
import dev.cipolla.keys.MasterKey;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.DecryptResponse;
import software.amazon.awssdk.services.kms.model.EncryptionAlgorithmSpec;
import software.amazon.awssdk.services.kms.model.IncorrectKeyException;
import software.amazon.awssdk.services.kms.model.InvalidCiphertextException;

/**
 * A symmetric key in AWS KMS, used with the SDK's usual credentials. Calls are rare, so each has a
 * client of its own.
 */
record AwsKmsKey(String id, String region, @Nullable URI endpoint) implements MasterKey {
  private static final Map<String, String> CONTEXT = Map.of("purpose", "cipolla");
  private static final Duration ATTEMPT = Duration.ofSeconds(3);
  private static final int FIRST_SERVER_FAULT = 500;
  private static final String ANOTHER = "it is not the one that locked the catalog";

  /** Rules out an RSA key, with whose public half anyone could make a catalog. */
  private static final EncryptionAlgorithmSpec SYMMETRIC =
      EncryptionAlgorithmSpec.SYMMETRIC_DEFAULT;

  @Override
  public byte[] wrap(byte[] key) throws GeneralSecurityException {
    return call(kms ->
            kms.encrypt(
                request ->
                    request
                        .keyId(id)
                        .encryptionAlgorithm(SYMMETRIC)
                        .encryptionContext(CONTEXT)
                        .plaintext(SdkBytes.fromByteArray(key))))
        .ciphertextBlob()
        .asByteArray();
  }

  /** Without the key's id, KMS would use whichever key the stored bytes name. */
  @Override
  public byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
    DecryptResponse response =
        call(
            kms ->
                kms.decrypt(
                    request ->
                        request
                            .keyId(id)
                            .encryptionAlgorithm(SYMMETRIC)
                            .encryptionContext(CONTEXT)
                            .ciphertextBlob(SdkBytes.fromByteArray(wrapped))));
    if (!id.contains("alias/") && !response.keyId().endsWith(id)) {
      throw new GeneralSecurityException(ANOTHER);
    }
    return response.plaintext().asByteArray();
  }

  private <T> T call(Function<KmsClient, T> request) throws GeneralSecurityException {
    try (KmsClient kms =
        KmsClient.builder()
            .region(Region.of(region))
            .endpointOverride(endpoint)
            .httpClientBuilder(
                UrlConnectionHttpClient.builder().connectionTimeout(ATTEMPT).socketTimeout(ATTEMPT))
            .overrideConfiguration(settings -> settings.retryStrategy(RetryMode.STANDARD))
            .build()) {
      return request.apply(kms);
    } catch (IncorrectKeyException | InvalidCiphertextException e) {
      throw new GeneralSecurityException(ANOTHER, e);
    } catch (AwsServiceException e) {
      String reason = e.awsErrorDetails().errorMessage();
      String answer =
          "KMS answers "
              + e.awsErrorDetails().errorCode()
              + (reason == null ? "" : " (" + reason + ")");
      throw e.isThrottlingException() || e.statusCode() >= FIRST_SERVER_FAULT
          ? KeyServiceException.down(answer)
          : KeyServiceException.denied(
              answer,
              "It must be an enabled symmetric key, on which the credentials have kms:Encrypt and kms:Decrypt.");
    } catch (SdkException e) {
      String problem = String.valueOf(e.getMessage());
      throw problem.startsWith("Unable to load credentials")
          ? KeyServiceException.denied(
              "there are no AWS credentials",
              "Give the process a role or a profile, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
          : KeyServiceException.down(problem);
    }
  }
}
