"""Keeps each feature flag in an SSM parameter."""

import boto3


def handle(request, _context):
    action = request["action"]
    flag = request["requestData"]["resourceProperties"]
    name = f"/flags/{flag['Name']}"
    ssm = boto3.client("ssm")
    try:
        if action == "DELETE":
            ssm.delete_parameter(Name=name)
            return {"status": "SUCCESS"}
        if action == "CREATE":
            ssm.put_parameter(Name=name, Type="String", Value=flag["Enabled"])
            return {"status": "SUCCESS", "resourceModel": flag}
        # An update must not create, so it reads first.
        stored = ssm.get_parameter(Name=name)["Parameter"]["Value"]
        if action == "READ":
            return {"status": "SUCCESS", "resourceModel": {**flag, "Enabled": stored}}
        ssm.put_parameter(Name=name, Type="String", Value=flag["Enabled"], Overwrite=True)
        return {"status": "SUCCESS", "resourceModel": flag}
    except ssm.exceptions.ParameterAlreadyExists:
        return {"status": "FAILED", "errorCode": "AlreadyExists", "message": f"{name} exists."}
    except ssm.exceptions.ParameterNotFound:
        return {"status": "FAILED", "errorCode": "NotFound", "message": f"{name} does not exist."}
